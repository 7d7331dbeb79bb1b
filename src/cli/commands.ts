import type { Command } from "./command";

export interface Listing {
  summary: string;
  /** Only the command that runs is loaded. */
  load(): Promise<{ command: Command }>;
  /** An agent calls it, and would be interrupted by any error of ours, so it always exits 0 on one. */
  hook?: boolean;
}

/** A name of two words is a subcommand. Help lists them in this order. */
export const COMMANDS: Record<string, Listing> = {
  "claim-check": { summary: "Prove a change against its acceptance criteria", load: () => import("./claim-check") },
  "claim-check init": { summary: "Start an acceptance set", load: () => import("./claim-check-init") },
  "claim-check approve": { summary: "Approve and pin the acceptance set", load: () => import("./claim-check-approve") },
  "claim-check resolve": {
    summary: "Preview the intent and its confidence",
    load: () => import("./claim-check-resolve"),
  },
  scan: { summary: "Find invented imports, stubs and other faults in a change", load: () => import("./scan") },
  "test-evidence": {
    summary: "Tell whether the tests ran, shrank or were gutted",
    load: () => import("./test-evidence"),
  },
  "test-evidence run": { summary: "Run the tests and record the result", load: () => import("./test-evidence-run") },
  "test-evidence hook": {
    summary: "Record a test run from an agent's shell event",
    load: () => import("./test-evidence-hook"),
    hook: true,
  },
  "harness install": { summary: "Hook the checks into a coding agent", load: () => import("./harness-install") },
  "harness uninstall": { summary: "Take the hooks out again", load: () => import("./harness-uninstall") },
  "harness status": { summary: "Show the hooks, and when each last fired", load: () => import("./harness-status") },
  "harness mode": { summary: "Show or set what the hooks do with a finding", load: () => import("./harness-mode") },
  "harness hook": { summary: "Answer an agent's event", load: () => import("./harness-hook"), hook: true },
  "skills install": { summary: "Teach a coding agent to use shipmoor", load: () => import("./skills-install") },
  "skills uninstall": { summary: "Take the skills out again", load: () => import("./skills-uninstall") },
  "skills status": { summary: "Show which agents have the skills", load: () => import("./skills-status") },
  rules: { summary: "List the scan rules", load: () => import("./rules") },
  explain: { summary: "Show one scan rule, with examples", load: () => import("./explain") },
  review: { summary: "Ask your own model for advisory findings", load: () => import("./review") },
  verify: { summary: "Check a signed statement against the current content", load: () => import("./verify") },
  init: { summary: "Write a starter .shipmoor.yaml", load: () => import("./init") },
};
