// A grant is anything handed out that can be revoked: a sign-in, an operator's licence, or a CI token.

import { usageError } from "../../core/errors";
import { sha256 } from "../../core/hash";
import { GRACE_SECONDS, LICENSE_TYPE, type License } from "../license";
import type { Plan } from "../plans";
import { DAY } from "../time";
import { ensureAccount } from "./accounts";
import type { Store } from "./database";
import { sign } from "./keys";
import { newId, newSecret } from "./secrets";

/** Short, since a revocation reaches a machine that stays offline only when its licence runs out. */
const SIGN_IN_LICENSE_SECONDS = 7 * DAY;
/** A sign-in ends after this long without use. */
const SIGN_IN_IDLE_SECONDS = 90 * DAY;

export interface Grant {
  id: string;
  email: string;
  plan: Plan;
  label: string;
  expires_at: number;
}

/** Takes the time as its first parameter. A sign-in has no plan of its own, and follows its account's. */
const LIVE = `SELECT id, email, coalesce(grants.plan, accounts.plan) AS plan, label, expires_at
  FROM grants JOIN accounts USING (email) WHERE NOT revoked AND NOT disabled AND expires_at + ${GRACE_SECONDS} > ?`;

export const listGrants = ({ db, now }: Store): Grant[] =>
  db.query<Grant, [number]>(`${LIVE} ORDER BY email, grants.rowid`).all(now());

export const liveGrant = ({ db, now }: Store, id: string): Grant | null =>
  db.query<Grant, [number, string]>(`${LIVE} AND id = ?`).get(now(), id);

const licenseFor = (store: Store, { id, email, plan }: Omit<Grant, "label" | "expires_at">, exp: number) =>
  sign(store, LICENSE_TYPE, { sub: email, sid: id, plan, exp } satisfies License);

interface Order {
  email: string;
  plan: Plan;
  days: number;
  label: string;
}

/** A licence or CI token with a fixed plan and term. It makes the account if need be, and never changes one. */
export async function issueLicense(store: Store, { plan, days, label, ...order }: Order): Promise<string> {
  const { email, disabled } = ensureAccount(store, order.email, plan === "ci" ? "free" : plan);
  if (disabled) throw usageError(`the account ${email} is disabled`, "Run `shipmoor service account enable` first.");
  const [id, expiry] = [newId(), store.now() + days * DAY];
  const insert = "INSERT INTO grants (id, email, plan, label, expires_at) VALUES (?, ?, ?, ?, ?)";
  store.db.run(insert, [id, email, plan, label, expiry]);
  return licenseFor(store, { id, email, plan }, expiry);
}

/** Returns the refresh token. */
export function signIn({ db, now }: Store, email: string): string {
  const token = newSecret();
  const insert = "INSERT INTO grants (id, email, label, refresh_hash, expires_at) VALUES (?, ?, 'login', ?, ?)";
  db.run(insert, [newId(), email, sha256(token), now() + SIGN_IN_IDLE_SECONDS]);
  return token;
}

/** The token reply of RFC 6749, section 5.1, or null once the sign-in has ended. */
export async function redeem(store: Store, refreshToken: string): Promise<object | null> {
  const { db, now } = store;
  const grant = db.query<Grant, [number, string]>(`${LIVE} AND refresh_hash = ?`).get(now(), sha256(refreshToken));
  if (!grant) return null;
  db.run("UPDATE grants SET expires_at = ? WHERE id = ?", [now() + SIGN_IN_IDLE_SECONDS, grant.id]);
  return {
    access_token: await licenseFor(store, grant, now() + SIGN_IN_LICENSE_SECONDS),
    token_type: "Bearer",
    expires_in: SIGN_IN_LICENSE_SECONDS,
    refresh_token: refreshToken,
  };
}

export function signOut({ db }: Store, refreshToken: string): void {
  db.run("UPDATE grants SET revoked = 1 WHERE refresh_hash = ?", [sha256(refreshToken)]);
}

export function revoke({ db }: Store, id: string): void {
  if (db.run("UPDATE grants SET revoked = 1 WHERE id = ?", [id]).changes === 0) {
    throw usageError(`no grant ${id}`, "`shipmoor service grants` shows their ids.");
  }
}
