import type { Finding, Skipped } from "../../core/finding";
import type { Test } from "../../languages/code";

/** Whether a change shrank or gutted the tests. */
export interface Integrity {
  reduced: { status: "clean" | "reduced" | "disclosed"; findings: Finding[] };
  /** `silent` is not approval. */
  weakened: { status: "weakened" | "silent"; findings: Finding[] };
  /** Those of both signals, worst first, with the policy applied and without what was disclosed. */
  findings: Finding[];
  /** The lines that this change adds to `.shipmoor/test-removals`. Every report shows them. */
  disclosures: Disclosure[];
  /** Base tests that fail on the head's code, and whose expected values the change updated. Each is a finding too. */
  changedBehaviour: { test: string; failure: string }[];
  /** Changed test files that could not be read, so that nothing is known of their tests. */
  skipped: Skipped[];
  /** The tests that the change kept and edited, directly or not, and that are not blocked, disclosed or ignored. */
  changedTests: TestPair[];
  /** Null when there were no trials to replay with, or nothing to replay. */
  replay: ReplaySummary | null;
}

export interface TestPair {
  base: Test;
  head: Test;
}

export interface Disclosure {
  /** A test id or a file. */
  target: string;
  reason: string;
  line: number;
  /** The messages of the findings that it cleared. */
  cleared: string[];
}

export interface ReplaySummary {
  /** How many of the base's tests ran against the head's code. */
  ran: number;
  /** Those that gave no result, each with the cause. */
  notRun: { test: string; reason: string }[];
}
