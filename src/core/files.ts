import {
  accessSync,
  closeSync,
  constants,
  existsSync,
  fchmodSync,
  mkdirSync,
  openSync,
  readSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname } from "node:path";
import { codeOf, messageOf, operationalError, usageError } from "./errors";
import { decodeText, formatBytes } from "./text";

/** Replaces a file in one step, so that a reader or a crash sees the old content or the new, never a part. */
export function writeAtomic(path: string, data: string | Uint8Array, mode?: number): void {
  const temporary = `${path}.${process.pid}.tmp`;
  let opened = false;
  try {
    mkdirSync(dirname(path), { recursive: true });
    rmSync(temporary, { force: true });
    const file = openSync(temporary, "wx", mode);
    opened = true;
    try {
      if (mode !== undefined) fchmodSync(file, mode);
      writeFileSync(file, data);
    } finally {
      closeSync(file);
    }
    renameSync(temporary, path);
  } catch (error) {
    if (opened) rmSync(temporary, { force: true });
    throw operationalError(
      `cannot write ${path}: ${codeOf(error) ?? messageOf(error)}`,
      "Check that the folder is writable and the disk is not full.",
    );
  }
}

/** Whether a path is a device or a pipe, such as /dev/stdout. /dev/shm is a folder of ordinary files. */
export const isStream = (path: string): boolean =>
  /^\/dev\/(?!shm\/)/.test(path) || (statSync(path, { throwIfNoEntry: false })?.isFIFO() ?? false);

/** Whether a file could be written at a path, with any folders that it lacks. */
export function canWrite(path: string): boolean {
  let folder = dirname(path);
  while (!existsSync(folder)) folder = dirname(folder);
  try {
    accessSync(`${folder}/`, constants.W_OK);
    return !existsSync(`${path}/`);
  } catch {
    return false;
  }
}

/** Writes to a path that the user named, which may be a stream. */
export function writeOutput(path: string, data: string): void {
  if (isStream(path)) writeFileSync(path, data, { flag: "a" });
  else writeAtomic(path, data);
}

/** How messages name an input, and the most bytes of it that we accept. */
export interface InputLimit {
  what: string;
  maxBytes: number;
}

/** The text of an input that the user supplied, or a usage error that names what is wrong with it. */
export function inputText(name: string, bytes: Uint8Array, { what, maxBytes }: InputLimit): string {
  if (bytes.length > maxBytes) {
    throw usageError(`${what} too large: ${name} is over the limit of ${formatBytes(maxBytes)}`, "Use a smaller file.");
  }
  try {
    return decodeText(bytes, true);
  } catch {
    throw usageError(`${what} malformed: ${name}: not UTF-8 text`, "Save the file as UTF-8.");
  }
}

/** Up to `maxBytes + 1` bytes of a file or pipe: enough to tell that it is over the limit without reading it all. */
export function readAtMost(path: string | number, maxBytes: number): Uint8Array {
  const file = typeof path === "number" ? path : openSync(path, "r");
  try {
    const buffer = Buffer.allocUnsafe(maxBytes + 1);
    let length = 0;
    for (let read = 1; read > 0 && length < buffer.length; length += read) {
      read = readSync(file, buffer, length, buffer.length - length, null);
    }
    return buffer.subarray(0, length);
  } finally {
    if (file !== path) closeSync(file);
  }
}

const READ_FAILURES: Record<string, string> = {
  ENOENT: "no such file",
  EISDIR: "it is a folder",
  EACCES: "permission denied",
};

export function unreadableInput(what: string, path: string, error: unknown): Error {
  const cause = READ_FAILURES[codeOf(error) ?? ""] ?? messageOf(error);
  return usageError(`cannot read the ${what} ${path}: ${cause}`, "Check the path.");
}

/** Reads a text file that the user named. */
export function readInput(path: string, limit: InputLimit): string {
  let bytes: Uint8Array;
  try {
    bytes = readAtMost(path, limit.maxBytes);
  } catch (error) {
    throw unreadableInput(limit.what, path, error);
  }
  return inputText(path, bytes, limit);
}
