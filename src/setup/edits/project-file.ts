// The user's own files, such as settings and instructions, read and written without the loss of a byte.

import { existsSync, lstatSync, readdirSync, readlinkSync, realpathSync, rmdirSync, rmSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { operationalError, usageError } from "../../core/errors";
import { inputText, modeOf, readInputBytes, writeAtomic } from "../../core/files";
import { foldersAbove } from "../../core/paths";
import { pathInside } from "../../core/state";

const LIMIT = { what: "file", maxBytes: 4 << 20 };
const MOST_LINKS = 16;

export interface ProjectFile {
  /** With its line ends and byte order mark. Null when there is no such file. */
  text: string | null;
  /** Null removes the file. Returns whether anything changed. */
  save(text: string | null): boolean;
}

export const lineEndOf = (text: string): string => (text.includes("\r\n") ? "\r\n" : "\n");

/** Where a path's links lead, even if nothing is there yet. */
function destination(path: string, links = 0): string {
  const isLink = lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
  if (!isLink || links > MOST_LINKS) return path;
  return destination(resolve(realpathSync(dirname(path)), readlinkSync(path)), links + 1);
}

function read(path: string, name: string): string | null {
  if (!existsSync(path)) return null;
  const bytes = readInputBytes(path, LIMIT, name);
  // This refuses what would not survive being written back.
  inputText(name, bytes, LIMIT);
  return Buffer.from(bytes).toString();
}

function removeWithEmptyFolders(root: string, path: string): void {
  rmSync(join(root, path), { force: true });
  for (const folder of foldersAbove(path).slice(0, -1)) {
    const place = join(root, folder);
    if (!lstatSync(place, { throwIfNoEntry: false })?.isDirectory() || readdirSync(place).length > 0) return;
    rmdirSync(place);
  }
}

/** A symlink stays one: the file that it leads to is edited, provided that is in the repository. */
export function openProjectFile(root: string, name: string): ProjectFile {
  const path = relative(root, destination(join(root, name)));
  const text = read(join(root, path), name);
  function save(next: string | null): boolean {
    if (next === text) return false;
    if (path.startsWith("../")) {
      throw usageError(
        `${name} is a symlink out of the repository`,
        "Replace the link with a file of the project's own.",
      );
    }
    const place = pathInside(root, path);
    const current = read(place, name);
    if (current === next) return false;
    if (current !== text) throw operationalError(`${name} was changed by something else meanwhile`, "Run this again.");
    if (next === null) removeWithEmptyFolders(root, path);
    else writeAtomic(place, next, modeOf(place));
    return true;
  }
  return { text, save };
}
