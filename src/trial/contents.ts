import { type Entry, overlay, type Snapshot, withTexts } from "../change/snapshot";
import { sha256 } from "../core/hash";
import { memo } from "../core/memo";
import { nameOf } from "../core/paths";
import { projectOf } from "../languages/project";
import { isTestCode } from "../languages/test-code";
import { isRunnerConfig } from "../runners";
import type { Contents } from "./trial";

let numbered = 0;
const numberOf = memo((_: Snapshot | undefined) => numbered++);

/** The same for equal contents. */
export const keyOf = ({ code, testsFrom, withRunnerConfig = false, edits }: Contents): string =>
  `${numberOf(code)} ${numberOf(testsFrom)} ${withRunnerConfig} ${sha256(JSON.stringify([...(edits ?? [])].sort()))}`;

export function snapshotOf({ code, testsFrom, withRunnerConfig = false, edits }: Contents): Snapshot {
  const mixed = testsFrom ? withTests(code, testsFrom, withRunnerConfig) : code;
  return edits?.size ? withTexts(mixed, edits) : mixed;
}

function withTests(code: Snapshot, tests: Snapshot, withConfig: boolean): Snapshot {
  const entries = new Map<string, Entry | null>();
  const texts = new Map<string, string>();
  for (const path of new Set([...code.entries().keys(), ...tests.entries().keys()])) {
    if (code.entry(path) === tests.entry(path)) continue;
    if (isTestCode(path) || (withConfig && configuresTests(path, code, tests))) {
      entries.set(path, tests.entry(path) ?? null);
      continue;
    }
    const text = path.endsWith(".rs")
      ? splicedRust(path, code, tests)
      : withConfig
        ? mergedManifest(path, code, tests)
        : null;
    if (text !== null) texts.set(path, text);
  }
  return withTexts(overlay(code, entries), texts);
}

function splicedRust(path: string, code: Snapshot, tests: Snapshot): string | null {
  const [own, other] = [projectOf(code).facts(path), projectOf(tests).facts(path)];
  const { spliceTests }: typeof import("../languages/rust/splice") = require("../languages/rust/splice");
  return own && other ? spliceTests(own, other) : null;
}

/** Whether a file is a runner's own, or is one that the runner's settings share with nothing that the code needs. */
function configuresTests(path: string, ...sides: Snapshot[]): boolean {
  const mentions = (pattern: RegExp): boolean => sides.some((side) => pattern.test(side.text(path) ?? ""));
  if (/^(pyproject\.toml|setup\.cfg|tox\.ini)$/.test(nameOf(path))) {
    const settings = sides.map((side) =>
      side
        .text(path)
        ?.match(/^\[(tool[.:])?pytest.*(\n(?!\[[\w.:-]+\]\s*$).*)*/gm)
        ?.join(),
    );
    return settings[0]?.trim() !== settings[1]?.trim();
  }
  return /^vite\.config\.\w+$/.test(nameOf(path)) ? mentions(/\btest\s*:/) : isRunnerConfig(path);
}

/** A `package.json` with the other side's scripts and runner settings. Its entry points must stay the code's. */
function mergedManifest(path: string, code: Snapshot, tests: Snapshot): string | null {
  if (nameOf(path) !== "package.json") return null;
  try {
    const [own, other] = [code, tests].map((side) => JSON.parse(side.text(path) ?? ""));
    const testScripts = Object.entries(other.scripts ?? {}).filter(([name]) => name.includes("test"));
    const scripts = { ...own.scripts, ...Object.fromEntries(testScripts) };
    return JSON.stringify({ ...own, scripts, jest: other.jest, mocha: other.mocha }, null, 2);
  } catch {
    // One side lacks it, or it does not parse.
    return null;
  }
}
