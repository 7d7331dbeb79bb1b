import { PLANS } from "../plans";
import type { Usage } from "../protocol";
import { dateOf } from "../time";
import { atomically, type Store } from "./database";
import type { Grant } from "./grants";

/** An allowance belongs to the account, whichever of its licences is shown, and runs by calendar month in UTC. */
export function usageOf({ db, now }: Store, { email, plan }: Pick<Grant, "email" | "plan">): Usage {
  const time = now();
  const today = new Date(time * 1000);
  const month = dateOf(time).slice(0, 7);
  const count = "SELECT count(*) AS used FROM admissions WHERE email = ? AND month = ?";
  return {
    month,
    used: db.query<{ used: number }, [string, string]>(count).get(email, month)?.used ?? 0,
    limit: PLANS[plan].allowance,
    renews_on: dateOf(Date.UTC(today.getUTCFullYear(), today.getUTCMonth() + 1) / 1000),
  };
}

/** Counts a claim check. A request that was admitted before is admitted again for free. */
export function admit(store: Store, grant: Grant, requestId: string): { admitted: boolean; usage: Usage } {
  const { db } = store;
  return atomically(db, () => {
    const usage = usageOf(store, grant);
    const seen = db.query("SELECT 1 FROM admissions WHERE email = ? AND request_id = ?").get(grant.email, requestId);
    if (usage.limit === null || (seen && usage.limit > 0)) return { admitted: true, usage };
    if (usage.used >= usage.limit) return { admitted: false, usage };
    db.query("INSERT INTO admissions VALUES (?, ?, ?)").run(grant.email, requestId, usage.month);
    return { admitted: true, usage: { ...usage, used: usage.used + 1 } };
  });
}
