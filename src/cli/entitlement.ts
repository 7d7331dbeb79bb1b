import { usageError } from "../core/errors";
import { admit } from "../licensing/allowance";
import { embeddedAuthority } from "../licensing/client";
import { type Capability, PLANS } from "../licensing/plans";
import { openSession, type Session } from "../licensing/session";
import type { Entitlement } from "./command";

/** The one place where a licence decides whether a command runs. Throws if it may not. */
export async function entitlementTo(capability: Capability, isHook = false): Promise<Entitlement> {
  const authority = embeddedAuthority();
  if (!authority) return { full: true };
  const session = await openSession(authority, { hurried: isHook });
  const { capabilities, allowance } = PLANS[session.plan];
  if (capabilities.includes(capability)) return { full: true };
  if (capability !== "claim_check" || !allowance) throw notGranted(capability, session);
  return {
    full: false,
    async admit() {
      const { used, limit } = await admit(authority, session);
      if (limit !== null) console.error(`Claim check ${used} of ${limit} this month.`);
    },
  };
}

const notGranted = (capability: Capability, { plan }: Session): Error =>
  plan === "ci"
    ? usageError(
        `not entitled to ${capability}: a CI token is for scan alone`,
        "Put a licence in SHIPMOOR_LICENSE_TOKEN, or unset SHIPMOOR_TOKEN and run `shipmoor login`.",
      )
    : usageError(
        `not entitled to ${capability} on plan ${plan}`,
        "Ask your operator for plan ic, then run `shipmoor auth status`.",
      );
