import type { Change } from "../change/change";
import { projectOf } from "../languages/project";
import type { AcceptanceSet } from "./acceptance/criteria";
import { checkDraft, currentDraft } from "./acceptance/draft";
import type { FoundSet } from "./acceptance/find";
import { verifyTicket } from "./acceptance/pin";
import { DRAFT_PATH } from "./acceptance/places";
import type { Supporting } from "./evaluate";
import { isForOtherTask, isPlainlyCurrent, staleness } from "./history";
import { type Intent, type IntentSource, resolveIntent, ticketOf, withGoal } from "./intent/intent";
import type { Prover } from "./proof/prover";
import type { Standing } from "./verdict";

/** The criteria that a change was held to, and where they came from. */
export interface Acceptance {
  status: Standing["set"];
  path: string | null;
  set: AcceptanceSet | null;
  approval: FoundSet["approval"];
  pinned: boolean;
  /** A set of an earlier task, which was passed over. */
  stale: { path: string; why: string } | null;
  intent: Intent;
}

export function accepted(set: FoundSet, given: readonly IntentSource[]): Acceptance {
  const { path, approval, pin, goal } = set;
  const status = approval === "none" ? "unapproved" : "approved";
  return {
    status,
    path,
    set,
    approval,
    pinned: pin !== null,
    stale: null,
    intent: resolveIntent(withGoal(given, goal)),
  };
}

export function missing(given: readonly IntentSource[], stale: Acceptance["stale"]): Acceptance {
  return {
    status: "missing",
    path: null,
    set: null,
    approval: "none",
    pinned: false,
    stale,
    intent: resolveIntent(given),
  };
}

/** Raises the usage errors of `settleAcceptance`. Where only a test run can tell if the set is stale, those of both cases. */
export async function checkAcceptanceInputs(
  change: Change,
  found: FoundSet | null,
  given: readonly IntentSource[],
): Promise<void> {
  const mayApply = found && !isForOtherTask(found, given);
  if (mayApply) verifyTicket(found.path, found.pin, ticketOf(given));
  if (!mayApply || !(await isPlainlyCurrent(projectOf(change.base), found)))
    checkDraft(change.repo.root, given[0]?.text);
}

/** The set that was found, unless it is stale or missing; then a draft, if one exists or can be derived. */
export async function settleAcceptance(
  prover: Prover,
  found: FoundSet | null,
  given: readonly IntentSource[],
  cells: Supporting,
): Promise<Acceptance> {
  const why = found && (await staleness(prover, found, given, cells));
  if (found && !why) {
    // Only now: yesterday's set is pinned to yesterday's ticket, and that is no tampering.
    verifyTicket(found.path, found.pin, ticketOf(given));
    return accepted(found, given);
  }
  const none = missing(given, found && why ? { path: found.path, why } : null);
  const draft = currentDraft(prover.change.repo.root, given[0]?.text);
  if (!draft) return none;
  const intent = resolveIntent(withGoal(given, draft.echoesIntent ? undefined : draft.set.goal));
  return { ...none, status: "draft", path: DRAFT_PATH, set: draft.set, intent };
}
