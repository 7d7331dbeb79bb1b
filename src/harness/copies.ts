// Copies of the user's uncommitted files, as they were before the agent came to them.

import type { Snapshot } from "../change/snapshot";
import { sha256 } from "../core/hash";
import { maskSecrets } from "../core/secrets";
import { sourceOf } from "../languages/project";
import type { Session } from "./session";

interface Copy {
  /** With secrets masked. */
  text: string;
  /** The index and the hash of each line that masking altered. */
  masked: [number, string][];
}

/** Returns the copy's name; null for a file that no rule would read. */
export function saveCopy(session: Session, snapshot: Snapshot, path: string): string | null {
  const read = sourceOf(snapshot, path);
  if (typeof read === "string") return null;
  const text = maskSecrets(read.source);
  const safeLines = text.split("\n");
  const masked = read.source
    .split("\n")
    .flatMap((line, at): Copy["masked"] => (line === safeLines[at] ? [] : [[at, sha256(line)]]));
  const name = `copy-${sha256(read.source).slice(0, 24)}`;
  session.write(name, { text, masked } satisfies Copy);
  return name;
}

/** A masked line that the file still has is put back, or the user's own secret would look like the agent's. */
export function readCopy(session: Session, name: string, textNow: string): string | null {
  const copy = session.read<Copy>(name);
  if (!copy || copy.masked.length === 0) return copy?.text ?? null;
  const linesNow = new Map(textNow.split("\n").map((line) => [sha256(line), line]));
  const hashes = new Map(copy.masked);
  return copy.text
    .split("\n")
    .map((line, at) => linesNow.get(hashes.get(at) ?? "") ?? line)
    .join("\n");
}
