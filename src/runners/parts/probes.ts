// A probe is a small plugin or reporter of ours that runs inside a runner, and writes one JSON line as each test
// begins and ends. What it wrote survives a crash or a hang.

import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Job, Reported } from "../runner";

const EVENTS = "events.jsonl";

/** Writes a probe into the job's scratch folder, with the tests that it is to choose beside it. */
export function placeProbe({ scratch, root, tests }: Job, name: string, source: string): string {
  const chosen = tests?.map(({ path, names }) => ({ file: join(root, path), names })) ?? null;
  writeFileSync(join(scratch, "chosen.json"), JSON.stringify(chosen));
  writeFileSync(join(scratch, name), source);
  return join(scratch, name);
}

/** The values of the whole lines of JSON in a text. Other output may lie between them, and a kill tears the last. */
export function jsonLines<T>(text: string): T[] {
  return text.split("\n").flatMap((line) => {
    try {
      return line.startsWith("{") ? [JSON.parse(line) as T] : [];
    } catch {
      return [];
    }
  });
}

export function probeEvents<T>({ scratch }: Job): T[] {
  const path = join(scratch, EVENTS);
  return existsSync(path) ? jsonLines<T>(readFileSync(path, "utf8")) : [];
}

/** The results among events, and each beginning that no result followed. */
function settled(events: readonly Reported[]): Reported[] {
  const keyOf = ({ file, module, names }: Reported): string => JSON.stringify([file, module, names]);
  const last = new Map(events.map((event) => [keyOf(event), event]));
  return events.filter((event) => event.outcome !== "unfinished" || last.get(keyOf(event)) === event);
}

export const readProbe = (job: Job): Reported[] => settled(probeEvents<Reported>(job));
