import { usageOf } from "../../../licensing/allowance";
import { PLANS } from "../../../licensing/plans";
import { openSession } from "../../../licensing/session";
import { accountCommand, OPEN_EDITION } from "../../common/account";

const OPEN = { text: OPEN_EDITION, data: { plan: null, limit: null } };

export const command = accountCommand("usage", OPEN, async (authority) => {
  const session = await openSession(authority);
  const { plan } = session;
  const unmetered = { text: "Claim checks are not metered on your plan.", data: { plan, limit: null } };
  if (plan === "ci") return { text: "A CI token is for scan alone, which is not metered.", data: { plan, limit: 0 } };
  if (PLANS[plan].allowance === null) return unmetered;
  const usage = await usageOf(authority, session);
  const { used, limit, month, renews_on } = usage;
  if (limit === null) return unmetered;
  return {
    text: `${used} of ${limit} claim checks used in ${month}. They renew on ${renews_on} (UTC).`,
    data: { plan, ...usage, remaining: Math.max(0, limit - used) },
  };
});
