import { ShipmoorError } from "../../../core/errors";
import { CAPABILITIES, PLANS, type Terms } from "../../../licensing/plans";
import { openSession } from "../../../licensing/session";
import { type Answer, accountCommand, OPEN_EDITION, whoIs } from "../../common/account";
import { columns } from "../../print";

function listing(heading: string, { capabilities, allowance }: Terms, facts: object): Answer {
  const states = CAPABILITIES.map((key) => {
    const monthly_allowance = (key === "claim_check" && allowance) || undefined;
    return [key, { enabled: capabilities.includes(key), monthly_allowance }] as const;
  });
  const rows = states.map(([key, { enabled, monthly_allowance }]) => [
    `  ${key}`,
    enabled ? "on" : monthly_allowance ? `${monthly_allowance} a month` : "off",
  ]);
  return { text: `${heading}\n${columns(rows)}`, data: { ...facts, capabilities: Object.fromEntries(states) } };
}

const OPEN = listing(OPEN_EDITION, { capabilities: CAPABILITIES, allowance: null }, { plan: null });

export const command = accountCommand("capabilities", OPEN, async (authority) => {
  try {
    const session = await openSession(authority);
    return listing(whoIs(session), PLANS[session.plan], { plan: session.plan });
  } catch (error) {
    // Scripts ask this to learn what they may run, and "nothing" is an answer.
    if (!(error instanceof ShipmoorError)) throw error;
    const heading = `Nothing is enabled: ${error.message}. ${error.fix}`;
    return listing(heading, { capabilities: [], allowance: 0 }, { plan: null, reason: error.message });
  }
});
