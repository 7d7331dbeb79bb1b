import type { Capability } from "../../licensing/plans";
import type { Command } from "../command";

export interface Listing {
  summary: string;
  /** Only the command that runs is loaded. */
  load(): Promise<{ command: Command }>;
  /** An agent calls it, and would be interrupted by any error of ours, so it always exits 0 on one. */
  hook?: boolean;
  /** What a licence must grant for it to run, in the managed edition. */
  needs?: Capability;
}

/** Under the headings, and in the order, that help shows. A name of two words is a subcommand. */
export const SECTIONS: Record<string, Record<string, Listing>> = {
  "CHECK A CHANGE": {
    "claim-check": {
      summary: "Prove a change against its acceptance criteria",
      load: () => import("./claim-check/gate"),
      needs: "claim_check",
    },
    "claim-check init": { summary: "Start an acceptance set", load: () => import("./claim-check/init") },
    "claim-check approve": {
      summary: "Approve and pin the acceptance set",
      load: () => import("./claim-check/approve"),
    },
    "claim-check resolve": {
      summary: "Preview the intent and its confidence",
      load: () => import("./claim-check/resolve"),
    },
    scan: {
      summary: "Find invented imports, stubs and other faults in a change",
      load: () => import("./scan"),
      needs: "scan",
    },
    "test-evidence": {
      summary: "Tell whether the tests ran, shrank or were gutted",
      load: () => import("./test-evidence/gate"),
      needs: "test_evidence",
    },
    "test-evidence run": {
      summary: "Run the tests and record the result",
      load: () => import("./test-evidence/run"),
      needs: "test_evidence",
    },
    "test-evidence hook": {
      summary: "Record a test run from an agent's shell event",
      load: () => import("./test-evidence/hook"),
      hook: true,
    },
    review: { summary: "Ask your own model for advisory findings", load: () => import("./review"), needs: "review" },
    verify: { summary: "Check a signed statement against the current content", load: () => import("./verify") },
    rules: { summary: "List the scan rules", load: () => import("./rules") },
    explain: { summary: "Show one scan rule, with examples", load: () => import("./explain") },
  },
  "CODING AGENTS": {
    "harness install": {
      summary: "Hook the checks into a coding agent",
      load: () => import("./harness/install"),
      needs: "agent_harness",
    },
    "harness uninstall": { summary: "Take the hooks out again", load: () => import("./harness/uninstall") },
    "harness status": { summary: "Show the hooks, and when each last fired", load: () => import("./harness/status") },
    "harness mode": { summary: "Show or set what the hooks do with a finding", load: () => import("./harness/mode") },
    "harness hook": {
      summary: "Answer an agent's event",
      load: () => import("./harness/hook"),
      needs: "agent_harness",
      hook: true,
    },
    "skills install": {
      summary: "Teach a coding agent to use shipmoor",
      load: () => import("./skills/install"),
      needs: "agent_skills",
    },
    "skills uninstall": { summary: "Take the skills out again", load: () => import("./skills/uninstall") },
    "skills status": { summary: "Show which agents have the skills", load: () => import("./skills/status") },
  },
  "SET-UP": {
    init: { summary: "Write a starter .shipmoor.yaml", load: () => import("./init") },
    doctor: { summary: "Check the install, config, runners, hooks and keys", load: () => import("./doctor") },
    upgrade: { summary: "Replace this binary with a verified release", load: () => import("./upgrade") },
    completions: { summary: "Print completions for bash, zsh or fish", load: () => import("./completions") },
  },
  "MANAGED EDITION": {
    login: { summary: "Sign in to a managed edition", load: () => import("./account/login") },
    logout: { summary: "Sign out", load: () => import("./account/logout") },
    whoami: { summary: "Show the account and its plan", load: () => import("./account/whoami") },
    "auth status": { summary: "Check the licence, and renew it", load: () => import("./account/auth-status") },
    usage: { summary: "Show this month's claim checks", load: () => import("./account/usage") },
    capabilities: { summary: "List what the plan allows", load: () => import("./account/capabilities") },
  },
  "LICENCE SERVICE": {
    "service init": { summary: "Set up the licence service", load: () => import("./service/init") },
    "service serve": { summary: "Run the licence service", load: () => import("./service/serve") },
    "service account": { summary: "Add, list and change accounts", load: () => import("./service/account") },
    "service license": { summary: "Print a licence", load: () => import("./service/license") },
    "service ci-token": { summary: "Print a CI token, for scan alone", load: () => import("./service/ci-token") },
    "service grants": { summary: "List sign-ins, licences and CI tokens", load: () => import("./service/grants") },
    "service revoke": { summary: "Revoke a sign-in, licence or CI token", load: () => import("./service/revoke") },
    "service key": { summary: "List and rotate the signing keys", load: () => import("./service/key") },
    "service backup": { summary: "Copy the service's database", load: () => import("./service/backup") },
  },
};

export const COMMANDS: Record<string, Listing> = Object.assign({}, ...Object.values(SECTIONS));
