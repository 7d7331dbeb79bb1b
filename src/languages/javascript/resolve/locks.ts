// The packages that lock files name.

import type { Snapshot } from "../../../change/snapshot";
import { fieldsOf, parseFields } from "../../../core/fields";
import { inFolder } from "../../../core/paths";

/** "@scope/name" in "@scope/name@1.0.0", and in pnpm's older "/@scope/name/1.0.0". */
const nameIn = (key: string): string => /^\/?((?:@[^/]+\/)?[^@/]+)/.exec(key)?.[1] ?? key;

function nestedNames(dependencies: unknown): string[] {
  return Object.entries(fieldsOf(dependencies)).flatMap(([name, entry]) => [
    name,
    ...nestedNames(fieldsOf(entry).dependencies),
  ]);
}

function npmNames(text: string): string[] | undefined {
  const lock = parseFields(text);
  const installed = Object.keys(fieldsOf(lock?.packages)).map((path) => path.split("node_modules/").at(-1) ?? "");
  return lock && [...installed, ...nestedNames(lock.dependencies)];
}

function bunNames(text: string): string[] | undefined {
  const lock = parseFields(text);
  // A key is the path of names down to the package.
  return lock && Object.keys(fieldsOf(lock.packages)).map((key) => /(?:@[^/]+\/)?[^/]+$/.exec(key)?.[0] ?? key);
}

function pnpmNames(text: string): string[] | undefined {
  const documents = parseFields(text, (yaml) => ({ ...[Bun.YAML.parse(yaml)].flat() }));
  return (
    documents && Object.values(documents).flatMap((lock) => Object.keys(fieldsOf(fieldsOf(lock).packages)).map(nameIn))
  );
}

/** In both of Yarn's formats, each entry starts at the margin with the ranges that it serves. */
const yarnNames = (text: string): string[] =>
  text
    .split("\n")
    .filter((line) => /^[^\s#]/.test(line))
    .flatMap((line) => line.replaceAll('"', "").split(", ").map(nameIn));

const READERS = Object.entries({
  "package-lock.json": npmNames,
  "npm-shrinkwrap.json": npmNames,
  "pnpm-lock.yaml": pnpmNames,
  "yarn.lock": yarnNames,
  "bun.lock": bunNames,
});

/** Undefined when the folder has no lock file that can be read. */
export function lockedIn(snapshot: Snapshot, folder: string): Set<string> | undefined {
  const lists = READERS.map(([name, read]) => {
    const text = snapshot.text(inFolder(folder, name));
    return text === null ? undefined : read(text);
  }).filter((names) => names !== undefined);
  return lists.length > 0 ? new Set(lists.flat()) : undefined;
}
