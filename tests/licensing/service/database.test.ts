import { expect, test } from "bun:test";
import { readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { addAccount, listAccounts } from "../../../src/licensing/service/accounts";
import { backUp, MIGRATIONS, migrate, openStore } from "../../../src/licensing/service/database";
import { listKeys } from "../../../src/licensing/service/keys";
import { scratchFolder } from "../../support/repo";
import { EMAIL, makeStore } from "../../support/service";

const NEXT = "ALTER TABLE accounts ADD COLUMN team TEXT DEFAULT 'none'";

test("a migration runs once and keeps the data, and an older binary then refuses the database", () => {
  const store = makeStore();
  addAccount(store, EMAIL, "ic");
  migrate(store.db, [...MIGRATIONS, NEXT]);
  migrate(store.db, [...MIGRATIONS, NEXT]);
  expect(store.db.query("SELECT email, team FROM accounts").all()).toEqual([{ email: EMAIL, team: "none" }]);
  expect(() => openStore(store.dir)).toThrow(`has schema version ${MIGRATIONS.length + 1}`);
});

test("a migration that fails changes nothing", () => {
  const { db, dir } = makeStore();
  expect(() => migrate(db, [...MIGRATIONS, NEXT, "DROP TABLE absent"])).toThrow("absent");
  expect(openStore(dir).db.query("SELECT * FROM accounts").columnNames).not.toContain("team");
});

test("a backup is whole and private, and never replaces a file", () => {
  const [store, dir] = [makeStore(), scratchFolder()];
  addAccount(store, EMAIL, "ic");
  backUp(store, join(dir, "service.db"));
  expect(() => backUp(store, join(dir, "service.db"))).toThrow("exists");
  const restored = openStore(dir);
  expect([listAccounts(restored), listKeys(restored)]).toEqual([listAccounts(store), listKeys(store)]);
  expect(new Set(readdirSync(dir).map((name) => statSync(join(dir, name)).mode & 0o777))).toEqual(new Set([0o600]));
});

test("a folder without a sound database says so", () => {
  const dir = scratchFolder();
  expect(() => openStore(dir)).toThrow("no service in");
  writeFileSync(join(dir, "service.db"), "some other file ".repeat(100));
  expect(() => openStore(dir)).toThrow("is damaged");
});
