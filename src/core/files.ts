import {
  accessSync,
  closeSync,
  constants,
  existsSync,
  fchmodSync,
  fstatSync,
  fsyncSync,
  linkSync,
  lstatSync,
  mkdirSync,
  openSync,
  readSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname } from "node:path";
import { causeOf, codeOf, operationalError, usageError } from "./errors";
import { temporaryBeside } from "./temporary";
import { decodeText, formatBytes } from "./text";

export const unwritable = (path: string, error: unknown): Error =>
  operationalError(
    `cannot write ${path}: ${causeOf(error)}`,
    "Check that the folder is writable and the disk is not full.",
  );

/** Makes a new file beside `path`, for `finish` to fill and put in its place. Nothing else of it is left. */
function throughTemporary(
  path: string,
  mode: number | undefined,
  finish: (file: number, temporary: string) => void,
): void {
  try {
    mkdirSync(dirname(path), { recursive: true });
    const temporary = temporaryBeside(path);
    const file = openSync(temporary, "wx", mode);
    try {
      if (mode !== undefined) fchmodSync(file, mode);
      finish(file, temporary);
    } finally {
      closeSync(file);
      rmSync(temporary, { force: true });
    }
  } catch (error) {
    throw unwritable(path, error);
  }
}

/** Replaces a file in one step, so that a reader or a crash sees the old content or the new, never a part. */
export function writeAtomic(path: string, data: string | Uint8Array, mode?: number): void {
  throughTemporary(path, mode, (file, temporary) => {
    writeFileSync(file, data);
    renameSync(temporary, path);
  });
}

/**
 * For a file that holds keys. It appears whole, outlasts a power cut, and is linked into place, which unlike a rename
 * never replaces: of two runs at once, the first wins. `fill` gets the path of an empty file.
 */
export function createPrivate(path: string, fill: (temporary: string) => void): void {
  throughTemporary(path, 0o600, (file, temporary) => {
    fill(temporary);
    fsyncSync(file);
    try {
      linkSync(temporary, path);
    } catch (error) {
      if (codeOf(error) !== "EEXIST") throw error;
    }
  });
}

/** The permissions that a file must keep when it is replaced. */
export function modeOf(path: string): number | undefined {
  const stat = lstatSync(path, { throwIfNoEntry: false });
  return stat?.isFile() ? stat.mode & 0o777 : undefined;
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
  if (isStream(path)) appendOutput(path, data);
  else writeAtomic(path, data, modeOf(path));
}

export function appendOutput(path: string, data: string): void {
  try {
    writeFileSync(path, data, { flag: "a" });
  } catch (error) {
    throw unwritable(path, error);
  }
}

/** How messages name an input, and the most bytes of it that we accept. */
export interface InputLimit {
  what: string;
  maxBytes: number;
}

export function refuseOversized(name: string, size: number, { what, maxBytes }: InputLimit): void {
  if (size <= maxBytes) return;
  throw usageError(`${what} too large: ${name} is over the limit of ${formatBytes(maxBytes)}`, "Use a smaller file.");
}

/** The text of an input that the user supplied, or a usage error that names what is wrong with it. */
export function inputText(name: string, bytes: Uint8Array, limit: InputLimit): string {
  refuseOversized(name, bytes.length, limit);
  try {
    return decodeText(bytes, true);
  } catch {
    throw usageError(`${limit.what} malformed: ${name}: not UTF-8 text`, "Save the file as UTF-8.");
  }
}

const WRITER_WAIT_MS = 2000;
const PIPE_PAUSE_MS = 2;

/** One read into the rest of a buffer. Null while a pipe's writer has nothing to say. */
function readSome(file: number, buffer: Buffer, from: number): number | null {
  try {
    return readSync(file, buffer, from, buffer.length - from, null);
  } catch (error) {
    if (codeOf(error) === "EAGAIN") return null;
    throw error;
  }
}

/** Up to `maxBytes + 1` bytes of a file or pipe: enough to tell that it is over the limit without reading it all. */
export function readAtMost(path: string, maxBytes: number): Uint8Array {
  // Opened the usual way, a named pipe waits for ever for a writer.
  const file = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    const buffer = Buffer.allocUnsafe(maxBytes + 1);
    const deadline = Date.now() + WRITER_WAIT_MS;
    let length = 0;
    while (length < buffer.length) {
      const read = readSome(file, buffer, length);
      if (read === 0 && (length > 0 || !fstatSync(file).isFIFO())) break;
      if (read === 0 && Date.now() > deadline) throw new Error("it is a pipe, and nothing was written to it");
      if (read) length += read;
      else Bun.sleepSync(PIPE_PAUSE_MS);
    }
    return buffer.subarray(0, length);
  } finally {
    closeSync(file);
  }
}

export const unreadableInput = (what: string, path: string, error: unknown): Error =>
  usageError(`cannot read the ${what} ${path}: ${causeOf(error)}`, "Check the path.");

/** The bytes of an input on disk, which messages call `name`. */
export function readInputBytes(path: string, limit: InputLimit, name = path): Uint8Array {
  let bytes: Uint8Array;
  try {
    bytes = readAtMost(path, limit.maxBytes);
  } catch (error) {
    throw unreadableInput(limit.what, name, error);
  }
  refuseOversized(name, bytes.length, limit);
  return bytes;
}

export const readInput = (path: string, limit: InputLimit, name = path): string =>
  inputText(name, readInputBytes(path, limit, name), limit);
