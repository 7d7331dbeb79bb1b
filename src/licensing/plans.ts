export const CAPABILITIES = [
  "scan",
  "review",
  "claim_check",
  "test_evidence",
  "agent_skills",
  "agent_harness",
] as const;
export type Capability = (typeof CAPABILITIES)[number];

/** The plans that an account can be on. A CI token has one of its own. */
export const ACCOUNT_PLANS = ["free", "ic"] as const;
export type AccountPlan = (typeof ACCOUNT_PLANS)[number];
export type Plan = AccountPlan | "ci";

export interface Terms {
  capabilities: readonly Capability[];
  /** How many claim checks the service admits in a month. Null where they are not counted. */
  allowance: number | null;
}

export const PLANS: Record<Plan, Terms> = {
  free: { capabilities: ["scan"], allowance: 5 },
  ic: { capabilities: CAPABILITIES, allowance: null },
  ci: { capabilities: ["scan"], allowance: 0 },
};
