// Git's lists of every file. Most runs ask about a few paths, and git sorts its lists, so they are searched as they
// came, and parsed only once everything is wanted.

import { lazy, memo } from "../core/memo";
import { childrenIn } from "../core/paths";
import type { Entry, Files } from "./snapshot";

const [END, TAB] = [0, 9];

const pathIn = (record: string): string => record.slice(record.indexOf("\t") + 1);

/** A record of `ls-files -v --stage`: tag, mode, oid, stage. */
export function indexEntry(record: string, onDisk: boolean): Entry {
  return { path: pathIn(record), mode: record.slice(2, 8), oid: record.slice(9, record.indexOf(" ", 9)), onDisk };
}

/** A record of `ls-tree`: mode, type, oid. */
export function treeEntry(record: string): Entry {
  const oid = record.slice(record.indexOf(" ", 7) + 1, record.indexOf("\t"));
  return { path: pathIn(record), mode: record.slice(0, 6), oid, onDisk: false };
}

/** The whole records of `-z` output that hold some text. */
export function recordsWith(output: Buffer, text: string): string[] {
  const found: string[] = [];
  for (let at = output.indexOf(text); at !== -1 && at < output.length; ) {
    const end = output.indexOf(END, at);
    found.push(output.toString("utf8", output.lastIndexOf(END, at) + 1, end));
    at = output.indexOf(text, end + 1);
  }
  return found;
}

/** The files in `-z` output whose records end in a tab and a path. Of two records for one path, the first counts. */
export function listedFiles(output: Buffer, entryOf: (record: string) => Entry): Files {
  // An entry serves as a cache key, so a path must always give the same object.
  const handedOut = new Map<string, Entry | undefined>();
  let all: Map<string, Entry> | undefined;

  /** The first record whose path does not sort before `path`; empty if there is none. */
  function recordFrom(path: string): string {
    const wanted = Buffer.from(path);
    let [low, high] = [0, output.length];
    while (low < high) {
      const start = output.lastIndexOf(END, Math.max(0, ((low + high) >> 1) - 1)) + 1;
      const end = output.indexOf(END, start);
      if (wanted.compare(output, output.indexOf(TAB, start) + 1, end) > 0) low = end + 1;
      else high = start;
    }
    return output.toString("utf8", low, Math.max(low, output.indexOf(END, low)));
  }

  function entry(path: string): Entry | undefined {
    if (all) return all.get(path);
    if (!handedOut.has(path)) {
      const record = recordFrom(path);
      handedOut.set(path, record && pathIn(record) === path ? entryOf(record) : undefined);
    }
    return handedOut.get(path);
  }

  function children(folder: string): Set<string> | undefined {
    const prefix = folder && `${folder}/`;
    const names = new Set<string>();
    for (let path = pathIn(recordFrom(prefix)); path !== "" && path.startsWith(prefix); ) {
      const [name = "", below] = path.slice(prefix.length).split("/", 2);
      // A name that is not UTF-8 cannot be searched for.
      if (name.includes("\uFFFD")) return childrenIn(entries().keys()).get(folder);
      names.add(name);
      // "0" comes just after "/", so it leads past all that a folder holds.
      path = pathIn(recordFrom(prefix + name + (below === undefined ? "\0" : "0")));
    }
    return names.size > 0 ? names : undefined;
  }

  const entries = lazy(() => {
    const parsed = new Map<string, Entry>();
    for (const record of output.toString().split("\0")) {
      const path = pathIn(record);
      if (path && !parsed.has(path)) parsed.set(path, handedOut.get(path) ?? entryOf(record));
    }
    all = parsed;
    return parsed;
  });

  const pathsWith = (text: string): string[] =>
    [...new Set(recordsWith(output, text).map(pathIn))].filter((path) => path.includes(text));

  return { entries, entry, children: memo(children), pathsWith };
}
