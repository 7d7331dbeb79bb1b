// What the hooks of one agent session remember: a folder of small files, each written whole, so they need no lock.

import { lstatSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { codeOf } from "../core/errors";
import { writeAtomic } from "../core/files";
import { sha256 } from "../core/hash";
import { statePath } from "../core/state";

const VERSION = 1;
const KEPT_MS = 14 * 24 * 3600_000;

export interface Session {
  /** Null for a note that is missing, damaged or of another version. */
  read<T>(name: string): T | null;
  write(name: string, value: unknown): void;
  /** Leaves an empty note. Of many hooks that try at once, it is true for one. */
  claim(name: string): boolean;
  forget(name: string): void;
  names(): string[];
  /** Removes the sessions that have long been idle. */
  pruneOthers(): void;
}

export function openSession(root: string, id: string | null): Session {
  const folder = dirname(statePath(root, `harness/sessions/${sha256(id ?? "").slice(0, 16)}/note`));
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  return {
    read(name) {
      try {
        const { version, value } = JSON.parse(readFileSync(join(folder, name), "utf8"));
        return version === VERSION ? value : null;
      } catch {
        return null;
      }
    },
    write: (name, value) => writeAtomic(join(folder, name), JSON.stringify({ version: VERSION, value })),
    claim(name) {
      try {
        writeFileSync(join(folder, name), "", { flag: "wx" });
        return true;
      } catch (error) {
        if (codeOf(error) === "EEXIST") return false;
        throw error;
      }
    },
    forget: (name) => rmSync(join(folder, name), { force: true }),
    names: () => readdirSync(folder),
    pruneOthers() {
      const others = readdirSync(dirname(folder)).map((name) => join(dirname(folder), name));
      for (const other of others.filter((path) => path !== folder)) {
        const used = lstatSync(other, { throwIfNoEntry: false })?.mtimeMs ?? 0;
        if (used < Date.now() - KEPT_MS) rmSync(other, { recursive: true, force: true });
      }
    },
  };
}
