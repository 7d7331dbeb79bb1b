// The packages that lock files name.

import type { Snapshot } from "../../../change/snapshot";
import { at, fieldsOf, listOf, parseFields } from "../../../core/fields";
import { inFolder } from "../../../core/paths";

type Locked = [name: string, version: string];

/** Reads "@scope/name@1.0.0", and pnpm's older "/@scope/name/1.0.0". What follows the version names peers. */
function inKey(key: string): Locked {
  const [, name = key, version = ""] = /^\/?((?:@[^/]+\/)?[^@/]+)[@/]?([^(_]*)/.exec(key) ?? [];
  return [name, version];
}

const versionOf = (entry: unknown): string => String(at(entry, "version") ?? "");

function nested(dependencies: unknown): Locked[] {
  return Object.entries(fieldsOf(dependencies)).flatMap(([name, entry]): Locked[] => [
    [name, versionOf(entry)],
    ...nested(fieldsOf(entry).dependencies),
  ]);
}

function npm(text: string): Locked[] | undefined {
  const lock = parseFields(text);
  const installed = Object.entries(fieldsOf(lock?.packages)).map(
    ([path, entry]): Locked => [path.split("node_modules/").at(-1) ?? "", versionOf(entry)],
  );
  return lock && [...installed, ...nested(lock.dependencies)];
}

function bun(text: string): Locked[] | undefined {
  const lock = parseFields(text);
  // A key is the path of names down to the package.
  const read = ([key, entry]: [string, unknown]): Locked => [
    /(?:@[^/]+\/)?[^/]+$/.exec(key)?.[0] ?? key,
    inKey(String(listOf(entry)[0]))[1],
  ];
  return lock && Object.entries(fieldsOf(lock.packages)).map(read);
}

function pnpm(text: string): Locked[] | undefined {
  const documents = parseFields(text, (yaml) => ({ ...[Bun.YAML.parse(yaml)].flat() }));
  return (
    documents && Object.values(documents).flatMap((lock) => Object.keys(fieldsOf(fieldsOf(lock).packages)).map(inKey))
  );
}

/** In both of Yarn's formats, each entry starts at the margin with the ranges that it serves. */
const yarn = (text: string): Locked[] =>
  text.split(/^(?=[^\s#])/m).flatMap((entry) => {
    const [ranges = ""] = /^[^\s#].*/.exec(entry) ?? [];
    const [, version = ""] = /^ {2}version:? "?([^"\n]+)/m.exec(entry) ?? [];
    return ranges
      ? ranges
          .replaceAll('"', "")
          .split(", ")
          .map((range): Locked => [inKey(range)[0], version])
      : [];
  });

/** By file name. A reader gives undefined for a text that it cannot read. */
export const LOCK_READERS = new Map(
  Object.entries({
    "package-lock.json": npm,
    "npm-shrinkwrap.json": npm,
    "pnpm-lock.yaml": pnpm,
    "yarn.lock": yarn,
    "bun.lock": bun,
  }),
);

/** Undefined when the folder has no lock file that can be read. */
export function lockedIn(snapshot: Snapshot, folder: string): Set<string> | undefined {
  const lists = [...LOCK_READERS]
    .map(([name, read]) => {
      const text = snapshot.text(inFolder(folder, name));
      return text === null ? undefined : read(text);
    })
    .filter((list) => list !== undefined);
  return lists.length > 0 ? new Set(lists.flat().map(([name]) => name)) : undefined;
}
