// Git's lists of every file. Most runs ask about a few paths, so a list is parsed only once more is wanted.

import { lazy } from "../core/memo";
import type { Entry, Files } from "./snapshot";

/** About as many searches of the text as cost the same as parsing all of it. */
const MOST_SEARCHES = 40;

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

/** The files in `-z` output whose records end in a tab and a path. Of two records for one path, the last counts. */
export function listedFiles(output: Buffer, entryOf: (record: string) => Entry | undefined): Files {
  const text = lazy(() => output.toString());
  const searched = new Map<string, Entry | undefined>();
  let all: Map<string, Entry> | undefined;

  function search(path: string): Entry | undefined {
    const ending = `\t${path}\0`;
    let found: Entry | undefined;
    for (let at = text().indexOf(ending); at !== -1; at = text().indexOf(ending, at + 1)) {
      const entry = entryOf(text().slice(text().lastIndexOf("\0", at) + 1, at + ending.length - 1));
      // The tab may have been part of a longer name.
      if (entry?.path === path) found = entry;
    }
    return found;
  }

  function entries(): Map<string, Entry> {
    if (all) return all;
    all = new Map();
    for (const record of text().split("\0")) {
      const entry = record && entryOf(record);
      if (entry) all.set(entry.path, entry);
    }
    // An entry serves as a cache key, so those that were handed out must stay the same objects.
    for (const [path, entry] of searched) if (entry) all.set(path, entry);
    return all;
  }

  return {
    entries,
    entry(path) {
      if (all || searched.size === MOST_SEARCHES) return entries().get(path);
      if (!searched.has(path)) searched.set(path, search(path));
      return searched.get(path);
    },
  };
}
