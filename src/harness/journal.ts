// What the hooks saw and did in a repository.

import { join } from "node:path";
import type { Finding } from "../core/finding";
import { STATE_FOLDER, statePath } from "../core/state";
import { appendLog, type Logged, readLog, rotateLog } from "./log";

const JOURNAL = "harness/journal.jsonl";
const MOST_FINDINGS = 50;

export type Action = "none" | "observed" | "informed" | "interrupted" | "sent_back" | "released" | "noted";

export interface Firing {
  agent: string;
  /** The agent's name for the event. */
  event: string;
  action: Action;
  findings: Pick<Finding, "rule_id" | "severity" | "path" | "start_line" | "message">[];
  /** Why the agent's word that the tests pass did not hold. */
  claim?: string;
}

export function recordFiring(root: string, firing: Firing): void {
  const findings = firing.findings
    .slice(0, MOST_FINDINGS)
    .map(({ rule_id, severity, path, start_line, message }) => ({ rule_id, severity, path, start_line, message }));
  appendLog(statePath(root, JOURNAL), { ...firing, findings });
}

export const firingsIn = (root: string): Logged<Firing>[] => readLog(join(root, STATE_FOLDER, JOURNAL));

export const rotateJournal = (root: string): void => rotateLog(statePath(root, JOURNAL));
