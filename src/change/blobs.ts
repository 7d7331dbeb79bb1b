// Reading what git has stored, many objects to a call.

import { git, gitSync } from "./git";

export interface Blob {
  oid: string;
  content: Uint8Array;
}

const CAT_FILE = ["cat-file", "--batch"];

const request = (names: readonly string[]): string => names.map((name) => `${name}\n`).join("");

function blobsIn(output: Buffer): (Blob | null)[] {
  const blobs: (Blob | null)[] = [];
  for (let at = 0; at < output.length; ) {
    const start = output.indexOf("\n", at) + 1;
    const [, oid, type, size] = /^(\w+) (\w+) (\d+)\n$/.exec(output.toString("latin1", at, start)) ?? [];
    const end = start + Number(size);
    blobs.push(oid && type === "blob" ? { oid, content: output.subarray(start, end) } : null);
    at = oid ? end + 1 : start;
  }
  return blobs;
}

/** Each name is an object id or `COMMIT:PATH`, on one line. Null for one that names no blob. */
export const readBlobs = async (root: string, names: readonly string[]): Promise<(Blob | null)[]> =>
  blobsIn(await git(root, CAT_FILE, request(names)));

export const readBlobSync = (root: string, name: string): Blob | null =>
  blobsIn(gitSync(root, CAT_FILE, request([name])))[0] ?? null;
