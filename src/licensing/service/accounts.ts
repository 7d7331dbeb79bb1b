import { z } from "zod";
import { usageError } from "../../core/errors";
import { sha256 } from "../../core/hash";
import type { AccountPlan } from "../plans";
import { atomically, type Store } from "./database";
import { newSecret } from "./secrets";

export interface Account {
  email: string;
  plan: AccountPlan;
  disabled: number;
}

const COLUMNS = "email, plan, disabled";
const Email = z.email({ pattern: z.regexes.unicodeEmail }).max(254);

const canonical = (email: string): string => email.trim().normalize().toLowerCase();

export const listAccounts = ({ db }: Store): Account[] =>
  db.query<Account, []>(`SELECT ${COLUMNS} FROM accounts ORDER BY email`).all();

const findAccount = ({ db }: Store, email: string): Account | null =>
  db.query<Account, [string]>(`SELECT ${COLUMNS} FROM accounts WHERE email = ?`).get(canonical(email));

export function accountOf(store: Store, email: string): Account {
  const account = findAccount(store, email);
  if (!account) throw usageError(`no account ${email}`, "`shipmoor service account list` shows the accounts.");
  return account;
}

/** The account, made on `plan` if there is none. A new one has no secret yet, so nobody can sign in to it. */
export function ensureAccount(store: Store, email: string, plan: AccountPlan): Account {
  if (!Email.safeParse(canonical(email)).success) {
    throw usageError(`not an email address: ${email}`, "Give one such as dev@example.com.");
  }
  store.db.run("INSERT INTO accounts (email, plan) VALUES (?, ?) ON CONFLICT DO NOTHING", [canonical(email), plan]);
  return accountOf(store, email);
}

/** Returns the secret with which the user approves a sign-in. */
export function addAccount(store: Store, email: string, plan: AccountPlan): string {
  return atomically(store.db, () => {
    if (findAccount(store, email)) {
      throw usageError(`the account ${email} exists`, "Change it with `shipmoor service account plan` or `reset`.");
    }
    return resetSecret(store, ensureAccount(store, email, plan).email);
  });
}

/** Also ends the sign-ins that the old secret approved, since it may have leaked. */
export function resetSecret(store: Store, typed: string): string {
  const { db } = store;
  const { email } = accountOf(store, typed);
  const secret = newSecret();
  atomically(db, () => {
    db.run("UPDATE accounts SET secret_hash = ? WHERE email = ?", [sha256(secret), email]);
    db.run("UPDATE grants SET revoked = 1 WHERE email = ? AND refresh_hash IS NOT NULL", [email]);
    db.run("UPDATE device_codes SET decision = 'deny' WHERE email = ?", [email]);
  });
  return secret;
}

export function setPlan(store: Store, email: string, plan: AccountPlan): void {
  store.db.run("UPDATE accounts SET plan = ? WHERE email = ?", [plan, accountOf(store, email).email]);
}

export function setDisabled(store: Store, email: string, disabled: boolean): void {
  store.db.run("UPDATE accounts SET disabled = ? WHERE email = ?", [Number(disabled), accountOf(store, email).email]);
}

/** The enabled account that this secret belongs to. Hashes are compared, so the time taken tells nothing of use. */
export const authenticate = ({ db }: Store, email: string, secret: string): Account | null =>
  db
    .query<Account, [string, string]>(
      `SELECT ${COLUMNS} FROM accounts WHERE email = ? AND secret_hash = ? AND NOT disabled`,
    )
    .get(canonical(email), sha256(secret.trim()));
