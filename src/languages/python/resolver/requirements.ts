// Requirement strings, and the files that list one on each line.

import { posix } from "node:path";
import { folderOf } from "../../../core/paths";
import { normalName } from "./distributions";

export interface Requirement {
  name: string;
  extras: string[];
  /** The versions that it allows, as in ">=1.2,<2". Absent when it names none, or holds only on some platforms. */
  specifier?: string;
  /** An ordinary install may lack it: it is an extra, for another platform, or for working on the project. */
  optional: boolean;
}

const REQUIREMENT = /^\s*([a-z\d][\w.-]*)\s*(?:\[([^\]]*)\])?\s*(?:$|[<>=!~;@(,#\\]|--)/i;
const SPECIFIER = /^[^<>=!~#@]+([<>=!~][\w<>=!~.*,+]+)/;
const FROM_URL = /[#&]egg=([\w.-]+)|\/([\w.]+)-\d[^/]*\.(?:whl|tar\.gz|zip)|\/([\w.-]+?)(?:\.git)?(?:@[^/\s]*)?\/?\s*$/;

export const isDevName = (name: string): boolean =>
  /dev|test|doc(?!ker)|lint|typ(e|ing)|bench|build|\bci\b/i.test(name);

export function requirementsIn(lines: readonly unknown[], optional: boolean): Requirement[] {
  return lines.flatMap((line) => {
    if (typeof line !== "string" || /^\s*(#|-(?!e|-editable))/.test(line)) return [];
    const [, plain, extras = ""] = REQUIREMENT.exec(line) ?? [];
    const name = plain ?? FROM_URL.exec(line)?.slice(1).find(Boolean);
    return name
      ? {
          name: normalName(name),
          extras: extras
            .split(/[\s,]+/)
            .filter(Boolean)
            .map(normalName),
          specifier: line.includes(";") ? undefined : SPECIFIER.exec(line.replace(/\s/g, ""))?.[1],
          optional: optional || line.includes(";"),
        }
      : [];
  });
}

/** A requirements file, with those that it includes. */
export function readRequirements(
  path: string,
  read: (path: string) => string | null,
  seen = new Set<string>(),
): Requirement[] {
  if (seen.has(path)) return [];
  seen.add(path);
  const lines = read(path)?.split("\n") ?? [];
  const included = lines.flatMap((line) => /^\s*(?:-r|--requirement)[\s=]*(\S+)/.exec(line)?.[1] ?? []);
  return [
    ...requirementsIn(lines, isDevName(path.split("/").slice(-2).join("/"))),
    ...included.flatMap((other) => readRequirements(posix.join(folderOf(path), other), read, seen)),
  ];
}
