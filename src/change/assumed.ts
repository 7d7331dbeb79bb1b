// Edits that `git update-index --assume-unchanged` keeps out of `git status`, found without another git call.

import { lstatSync, readFileSync } from "node:fs";
import { blobId, MAX_HASHED_HERE } from "./digest";
import { records } from "./git";
import { indexEntry } from "./listing";
import { type Entry, isRegular } from "./snapshot";

/** How `ls-files -v` opens the record of such a file. */
const TAG = "h ";

function differsOnDisk(root: string, { path, oid }: Entry): boolean {
  const stat = lstatSync(`${root}/${path}`, { throwIfNoEntry: false });
  if (!stat?.isFile()) return true;
  // A large file is likely to be stored through a filter, which only git can apply.
  if (stat.size > MAX_HASHED_HERE) return false;
  const bytes = readFileSync(`${root}/${path}`);
  if (blobId(bytes, oid) === oid) return false;
  return blobId(Buffer.from(bytes.toString("latin1").replaceAll("\r\n", "\n"), "latin1"), oid) !== oid;
}

/** The index's entries for the files that git assumes to be unchanged, and that are not. */
export function wronglyAssumed(root: string, listing: Buffer): Entry[] {
  if (listing.indexOf(TAG) !== 0 && !listing.includes(`\0${TAG}`)) return [];
  return records(listing)
    .filter((record) => record.startsWith(TAG))
    .map((record) => indexEntry(record, false))
    .filter((entry) => isRegular(entry) && differsOnDisk(root, entry));
}
