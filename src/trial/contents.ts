import { type Entry, overlay, type Snapshot, withTexts } from "../change/snapshot";
import { sha256 } from "../core/hash";
import { memo } from "../core/memo";
import { nameOf } from "../core/paths";
import { projectOf } from "../languages/project";
import { isTestCode } from "../languages/test-code";
import { isRunnerConfig, RUNNERS } from "../runners";
import type { Contents } from "./trial";

let numbered = 0;
const numberOf = memo((_: Snapshot | undefined) => numbered++);

const digestOf = memo((edits: Contents["edits"]) => sha256(JSON.stringify([...(edits ?? [])].sort())));

/** The same for equal contents. */
export const keyOf = ({ code, testsFrom, withRunnerConfig = false, edits }: Contents): string =>
  `${numberOf(code)} ${numberOf(testsFrom)} ${withRunnerConfig} ${digestOf(edits)}`;

export function snapshotOf({ code, testsFrom, withRunnerConfig = false, edits }: Contents): Snapshot {
  const mixed = testsFrom ? withTests(code, testsFrom, withRunnerConfig) : code;
  return edits?.size ? withTexts(mixed, edits) : mixed;
}

function withTests(code: Snapshot, tests: Snapshot, withConfig: boolean): Snapshot {
  const entries = new Map<string, Entry | null>();
  const texts = new Map<string, string>();
  for (const path of new Set([...code.entries().keys(), ...tests.entries().keys()])) {
    if (code.entry(path) === tests.entry(path)) continue;
    if (isTestCode(path) || (withConfig && isRunnerConfig(path))) {
      entries.set(path, tests.entry(path) ?? null);
      continue;
    }
    const text = path.endsWith(".rs")
      ? splicedRust(path, code, tests)
      : withConfig
        ? withSettings(path, code, tests)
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

/** A file that the code shares with a runner, with that runner's settings from the other side. Null for any other. */
function withSettings(path: string, code: Snapshot, tests: Snapshot): string | null {
  const sharing = RUNNERS.filter(({ sharedSettings }) => sharedSettings?.files.test(nameOf(path)));
  if (sharing.length === 0) return null;
  const [own, other] = [code.text(path) ?? "", tests.text(path) ?? ""];
  const text = sharing.reduce(
    (soFar, { sharedSettings }) => sharedSettings?.carry(soFar, other, nameOf(path)) ?? soFar,
    own,
  );
  return text === own ? null : text;
}
