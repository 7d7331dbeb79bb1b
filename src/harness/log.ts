// A file of JSON lines that many processes add to at once. Each line is one appending write, so none is lost or torn.

import { closeSync, constants, lstatSync, mkdirSync, openSync, renameSync, writeSync } from "node:fs";
import { dirname } from "node:path";
import { jsonLines } from "../agents/json-lines";
import { fieldsOf } from "../core/fields";
import { toJson } from "../core/output";

const VERSION = 1;
const MAX_BYTES = 1 << 20;
const APPEND = constants.O_WRONLY | constants.O_APPEND | constants.O_CREAT | constants.O_NOFOLLOW;

/** `at` is an ISO 8601 time. */
export type Logged<T> = T & { at: string };

const olderPart = (path: string): string => `${path}.1`;
const statOf = (path: string) => lstatSync(path, { throwIfNoEntry: false });

export function appendLog(path: string, entry: object): void {
  mkdirSync(dirname(path), { recursive: true });
  const file = openSync(path, APPEND);
  try {
    writeSync(file, `${toJson({ version: VERSION, at: new Date().toISOString(), ...entry }, 0)}\n`);
  } finally {
    closeSync(file);
  }
}

/** Sets a full log aside, in place of the one before it. */
export function rotateLog(path: string): void {
  if ((statOf(path)?.size ?? 0) > MAX_BYTES) renameSync(path, olderPart(path));
}

/** Oldest first. */
export function readLog<T>(path: string): Logged<T>[] {
  return [olderPart(path), path]
    .filter((part) => statOf(part)?.isFile())
    .flatMap((part) => [...jsonLines(part)])
    .filter((entry) => fieldsOf(entry).version === VERSION) as Logged<T>[];
}
