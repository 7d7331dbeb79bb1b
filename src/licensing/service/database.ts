import { Database } from "bun:sqlite";
import { existsSync, mkdirSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { codeOf, usageError } from "../../core/errors";
import { createPrivate, unwritable } from "../../core/files";
import { shellQuote } from "../../core/text";
import { epochSeconds } from "../time";

/** Entry n takes the schema from version n, kept in `user_version`, to n + 1. Add to the list; never edit an entry. */
export const MIGRATIONS = [
  `CREATE TABLE keys (
     kid TEXT PRIMARY KEY, x TEXT NOT NULL, d TEXT NOT NULL, signs INTEGER NOT NULL, created_at INTEGER NOT NULL
   ) STRICT;
   CREATE TABLE accounts (
     email TEXT PRIMARY KEY, plan TEXT NOT NULL, secret_hash TEXT, disabled INTEGER NOT NULL DEFAULT 0
   ) STRICT;
   CREATE TABLE grants (
     id TEXT PRIMARY KEY, email TEXT NOT NULL REFERENCES accounts, plan TEXT, label TEXT NOT NULL,
     refresh_hash TEXT UNIQUE, expires_at INTEGER NOT NULL, revoked INTEGER NOT NULL DEFAULT 0
   ) STRICT;
   CREATE TABLE device_codes (
     device_hash TEXT PRIMARY KEY, user_hash TEXT NOT NULL UNIQUE, expires_at INTEGER NOT NULL,
     interval INTEGER NOT NULL, polled_at INTEGER, decision TEXT, email TEXT REFERENCES accounts
   ) STRICT;
   CREATE TABLE admissions (
     email TEXT NOT NULL REFERENCES accounts, request_id TEXT NOT NULL, month TEXT NOT NULL,
     PRIMARY KEY (email, request_id)
   ) STRICT, WITHOUT ROWID;
   CREATE INDEX admissions_by_month ON admissions (email, month);`,
];

/** The service's state. The server and the operator's commands may have it open at once. */
export interface Store {
  dir: string;
  db: Database;
  now(): number;
}

const databasePath = (dir: string): string => join(dir, "service.db");

/**
 * Leaves one that exists alone. It holds the signing keys, so it is private from its first byte, and SQLite gives its
 * journal the same mode.
 */
export function createDatabase(dir: string): void {
  mkdirSync(dir, { recursive: true, mode: 0o700 });
  // SQLite does not wait its turn to change the journal mode, so that is done before another process can see the file.
  createPrivate(databasePath(dir), (temporary) => {
    using db = new Database(temporary);
    db.run("PRAGMA journal_mode = WAL");
  });
}

export function openStore(dir: string): Store {
  const path = databasePath(dir);
  if (!statSync(path, { throwIfNoEntry: false })) {
    throw usageError(`no service in ${dir}`, `Run \`shipmoor service init --dir ${shellQuote(dir)}\`.`);
  }
  const db = new Database(path, { strict: true });
  try {
    db.run(
      "PRAGMA busy_timeout = 10000; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON",
    );
    migrate(db, MIGRATIONS);
  } catch (error) {
    const code = codeOf(error) ?? "";
    if (/NOTADB|CORRUPT/.test(code))
      throw usageError(`${path} is damaged, or not a database`, "Restore it from a backup.");
    throw code.startsWith("SQLITE_") ? unwritable(path, error) : error;
  }
  return { dir, db, now: epochSeconds };
}

/** Takes the write lock first, so that what `work` reads still holds when it writes. */
export const atomically = <T>(db: Database, work: () => T): T => db.transaction(work).immediate();

const versionOf = (db: Database): number =>
  db.query<{ user_version: number }, []>("PRAGMA user_version").get()?.user_version ?? 0;

export function migrate(db: Database, migrations: readonly string[]): void {
  if (versionOf(db) === migrations.length) return;
  atomically(db, () => {
    const version = versionOf(db);
    if (version > migrations.length) {
      throw usageError(
        `${db.filename} has schema version ${version}, and this shipmoor knows only ${migrations.length}`,
        "Upgrade shipmoor, or restore a backup from before the upgrade.",
      );
    }
    for (const migration of migrations.slice(version)) db.run(migration);
    db.run(`PRAGMA user_version = ${migrations.length}`);
  });
}

/** A consistent copy, also while the service runs. */
export function backUp({ db }: Store, path: string): void {
  if (existsSync(path)) throw usageError(`${path} exists`, "Name a new file: a backup never replaces one.");
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  createPrivate(path, (temporary) => db.run("VACUUM INTO ?", [temporary]));
}
