// The service's side of RFC 8628.

import { sha256 } from "../../core/hash";
import { POLL_SECONDS, SLOW_DOWN_SECONDS } from "../protocol";
import { DAY, MINUTE } from "../time";
import { atomically, type Store } from "./database";
import { signIn } from "./grants";
import { bareUserCode, newSecret, newUserCode } from "./secrets";

const LIFETIME_SECONDS = 10 * MINUTE;

export type Decision = "approve" | "deny";

interface Row {
  expires_at: number;
  interval: number;
  polled_at: number | null;
  decision: Decision | null;
  email: string;
}

export function issueCodes({ db, now }: Store) {
  // An expired code is kept for a while, so that a late poll is told why it failed.
  db.run("DELETE FROM device_codes WHERE expires_at < ?", [now() - DAY]);
  const [device_code, user_code] = [newSecret(), newUserCode()];
  const insert = "INSERT INTO device_codes (device_hash, user_hash, expires_at, interval) VALUES (?, ?, ?, ?)";
  db.run(insert, [sha256(device_code), sha256(bareUserCode(user_code)), now() + LIFETIME_SECONDS, POLL_SECONDS]);
  return { device_code, user_code, expires_in: LIFETIME_SECONDS, interval: POLL_SECONDS };
}

/** False unless the code is waiting for a decision. */
export function decide({ db, now }: Store, userCode: string, email: string, decision: Decision): boolean {
  const update = `UPDATE device_codes SET decision = ?, email = ?
    WHERE user_hash = ? AND decision IS NULL AND expires_at > ?`;
  return db.run(update, [decision, email, sha256(bareUserCode(userCode)), now()]).changes === 1;
}

/** An approved code is exchanged, once, for a refresh token. */
export function poll(store: Store, deviceCode: string): { refreshToken: string } | { error: string } {
  const { db } = store;
  const [hash, now] = [sha256(deviceCode), store.now()];
  return atomically(db, () => {
    const row = db.query<Row, [string]>("SELECT * FROM device_codes WHERE device_hash = ?").get(hash);
    if (!row) return { error: "invalid_grant" };
    if (row.expires_at <= now) return { error: "expired_token" };
    if (row.decision === "deny") return { error: "access_denied" };
    if (row.decision === "approve") {
      db.run("DELETE FROM device_codes WHERE device_hash = ?", [hash]);
      return { refreshToken: signIn(store, row.email) };
    }
    const tooSoon = row.polled_at !== null && now - row.polled_at < row.interval;
    const interval = row.interval + (tooSoon ? SLOW_DOWN_SECONDS : 0);
    db.run("UPDATE device_codes SET polled_at = ?, interval = ? WHERE device_hash = ?", [now, interval, hash]);
    return { error: tooSoon ? "slow_down" : "authorization_pending" };
  });
}
