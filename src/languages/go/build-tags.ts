// Build constraints: `//go:build` lines, the older `// +build`, and file names such as `x_windows_test.go`.

import { nameOf } from "../../core/paths";
import type { Expr } from "../code";
import { holds, parseCondition } from "../conditions";
import { dottedName } from "../exprs";
import type { Facts } from "../facts";
import { allExprs } from "../walk";

const UNIX = "aix android darwin dragonfly freebsd hurd illumos ios linux netbsd openbsd solaris".split(" ");
const SYSTEMS = [...UNIX, ..."js nacl plan9 wasip1 windows zos".split(" ")];
const PROCESSORS = "386 amd64 arm arm64 loong64 mips mips64 mips64le mipsle ppc64 ppc64le riscv64 s390x wasm".split(
  " ",
);

const SIGNS: Record<string, string> = { "&&": " and ", "||": " or ", "!": " not " };

function writtenConstraints({ comments, source }: Facts): string[] {
  const header = [];
  let end = 0;
  for (const { span } of comments) {
    if (source.slice(end, span.start).trim()) break;
    header.push(source.slice(span.start, span.end));
    end = span.end;
  }
  const modern = header.flatMap((line) => /^\/\/go:build\s(.*)/.exec(line)?.[1] ?? []);
  const legacy = header.flatMap((line) => /^\/\/\s*\+build\s(.*)/.exec(line)?.[1] ?? []);
  return modern.length > 0 ? modern : legacy.map((line) => line.trim().replace(/\s+/g, "||").replaceAll(",", "&&"));
}

function namedConstraints(path: string): string[] {
  const words = nameOf(path)
    .replace(/(_test)?\.go$/, "")
    .split("_")
    .slice(1);
  const processor = PROCESSORS.includes(words.at(-1) ?? "") ? words.splice(-1) : [];
  return [...words.slice(-1).filter((word) => SYSTEMS.includes(word)), ...processor];
}

/** The condition under which the file is built; null when it always is. */
export function constraintOf(facts: Facts): Expr | null {
  const all = [...writtenConstraints(facts), ...namedConstraints(facts.path)];
  const joined = all.map((each) => `(${each})`).join("&&");
  return joined ? parseCondition(joined.replace(/&&|\|\||!/g, (sign) => SIGNS[sign] as string)) : null;
}

export const tagsIn = (constraint: Expr): string[] => [...allExprs(constraint)].map(dottedName).filter(Boolean);

/** Whether some platform builds the file with no `-tags` flag. The answer is the same on every machine. */
export function isBuiltByDefault(constraint: Expr): boolean {
  const platforms = SYSTEMS.flatMap((system) =>
    PROCESSORS.flatMap((processor) =>
      ["cgo", "gc"].map((cgo) => [system, processor, cgo, UNIX.includes(system) ? "unix" : "gc"]),
    ),
  );
  return platforms.some((set) =>
    holds(constraint, (tag) => set.includes(tag) || tag === "gc" || /^go1\.\d+$/.test(tag)),
  );
}
