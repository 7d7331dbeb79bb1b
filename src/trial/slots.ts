// The places where copies live. Their paths are stable, since compilers cache by path, and say nothing of what a
// copy is used for.

import { Database } from "bun:sqlite";
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmdirSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { basename, join } from "node:path";
import { onExit } from "../core/cleanup";
import { codeOf, messageOf, operationalError } from "../core/errors";
import { writeAtomic } from "../core/files";
import { sha256 } from "../core/hash";
import { cacheFolder } from "../core/state";
import { type Ledger, removeTree } from "./sync";

export interface Slot {
  /** The copy. It has the name of the user's folder, which some tools read. */
  root: string;
  scratch: string;
  cache: string;
  ledger: Ledger;
  release(): void;
}

const LEDGER_VERSION = 1;
const MOST_SLOTS = 64;
const KEEP = { slots: 24, days: 14, abandonedMinutes: 10 };

/**
 * Locks a slot, or returns null when another process has it. SQLite's lock is the system's, so it ends with its
 * holder, even after kill -9.
 */
function lock(folder: string): (() => void) | null {
  const path = join(folder, "lock");
  let database: Database | undefined;
  try {
    mkdirSync(folder, { recursive: true });
    if (!existsSync(path)) writeFileSync(path, "", { flag: "a" });
    const { ino } = statSync(path);
    database = new Database(path);
    database.run("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE");
    // It may have been pruned while we reached for it.
    if (statSync(path).ino === ino) return database.close.bind(database);
  } catch (error) {
    if (!["SQLITE_BUSY", "ENOENT"].includes(codeOf(error) ?? "")) {
      throw operationalError(
        `cannot lock ${path}: ${messageOf(error)}`,
        "Set SHIPMOOR_HOME to a writable folder on a local disk that has room.",
      );
    }
  }
  database?.close();
  return null;
}

function readLedger(path: string): Ledger {
  try {
    const { version, files } = JSON.parse(readFileSync(path, "utf8"));
    return new Map(version === LEDGER_VERSION ? files : []);
  } catch {
    return new Map();
  }
}

const store = (): string => realpathSync(cacheFolder("copies"));

/** Takes the first of a repository's slots that nobody holds. */
export function takeSlot(origin: string): Slot {
  for (let number = 0; number < MOST_SLOTS; number++) {
    const folder = join(store(), `${sha256(origin).slice(0, 12)}-${String(number).padStart(2, "0")}`);
    const unlock = lock(folder);
    if (unlock) return openSlot(origin, folder, unlock);
  }
  throw operationalError(
    `all ${MOST_SLOTS} copies of this repository are in use`,
    "Wait for the other shipmoor runs to end.",
  );
}

function openSlot(origin: string, folder: string, unlock: () => void): Slot {
  const [ledgerFile, inUse] = [join(folder, "ledger.json"), join(folder, "in-use")];
  // The tests of a run that was killed may still be at work in its copy.
  if (existsSync(inUse)) for (const name of ["w", "cache"]) removeTree(join(folder, name));
  writeFileSync(inUse, "");
  writeFileSync(join(folder, "origin"), origin);
  utimesSync(folder, new Date(), new Date());
  const slot: Slot = {
    root: join(folder, "w", basename(origin) || "root"),
    scratch: join(folder, "scratch"),
    cache: join(folder, "cache"),
    ledger: readLedger(ledgerFile),
    release() {
      withdraw();
      writeAtomic(ledgerFile, JSON.stringify({ version: LEDGER_VERSION, files: [...slot.ledger] }));
      rmSync(inUse, { force: true });
      unlock();
    },
  };
  const withdraw = onExit(slot.release);
  return slot;
}

/** Removes a few of the slots that are old, past the most we keep, or of a repository that is gone. */
export function pruneSlots(most = 2): void {
  const slots = readdirSync(store())
    .map((name) => join(store(), name))
    .map((folder) => ({
      folder,
      idleMs: Date.now() - (statSync(folder, { throwIfNoEntry: false })?.mtimeMs ?? Date.now()),
    }))
    .sort((a, b) => a.idleMs - b.idleMs);
  const isAbandoned = (folder: string): boolean => {
    const note = join(folder, "origin");
    return !existsSync(note) || !existsSync(readFileSync(note, "utf8"));
  };
  const stale = slots.filter(
    ({ folder, idleMs }, at) =>
      at >= KEEP.slots ||
      idleMs > KEEP.days * 86_400_000 ||
      (idleMs > KEEP.abandonedMinutes * 60_000 && isAbandoned(folder)),
  );
  for (const { folder } of stale.slice(-most)) {
    const unlock = lock(folder);
    if (!unlock) continue;
    // The lock goes last, so that nobody takes the slot while it is half removed.
    for (const name of readdirSync(folder)) if (name !== "lock") removeTree(join(folder, name));
    rmSync(join(folder, "lock"));
    unlock();
    removeIfEmpty(folder);
  }
}

function removeIfEmpty(folder: string): void {
  try {
    rmdirSync(folder);
  } catch {
    // Another process has just taken it.
  }
}
