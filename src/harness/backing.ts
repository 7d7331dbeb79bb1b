// Whether a recorded run bears out the agent's word that the tests pass.

import { lstatSync } from "node:fs";
import { join } from "node:path";
import type { Change } from "../change/change";
import { overlay } from "../change/snapshot";
import { listSome } from "../core/text";
import { checkPassed, lastRecordedRun, type Passed, requiredFiles } from "../evidence/passed/passed";
import { pathOfTest } from "../languages/code";
import { isTestCode } from "../languages/test-code";
import type { Config } from "../policy/schema";
import { isInBase } from "./dropped-tests";
import type { TestClaim } from "./test-claim";
import type { Work } from "./work";

const PROSE = /\.(md|rst|adoc)$/i;
/** The clock that dates files runs up to one kernel tick behind ours. */
const FILE_CLOCK_LAG_MS = 12;
const MEND = "What fails has to be mended, and the tests run again.";
const RUN =
  "A run of the test command, as the last step and on a line of its own, would show it; so would " +
  "`shipmoor test-evidence run`.";
const OTHERWISE = "Otherwise the message should say what is really known.";

/** The change without the prose that was written after `time`: a changelog entry does not undo a test run. */
function withoutLaterProse(change: Change, time: number): Change | null {
  const later = change.files.filter(({ path }) => {
    if (!PROSE.test(path) || isTestCode(path)) return false;
    return (
      (lstatSync(join(change.repo.root, path), { throwIfNoEntry: false })?.ctimeMs ?? 0) > time - FILE_CLOCK_LAG_MS
    );
  });
  const undone = new Map(later.map(({ path }) => [path, change.base.entry(path) ?? null]));
  return undone.size > 0 ? { ...change, head: overlay(change.head, undone, { kind: "worktree" }) } : null;
}

/** The project has tests, but of a kind whose runs we could never record. */
async function isBeyondUs({ head }: Change, config: Config): Promise<boolean> {
  if (config.tests.command || (await requiredFiles(head, config)).length > 0) return false;
  return [...head.entries().keys()].some((path) => /test|spec/i.test(path));
}

const isNewTest = (change: Change, id: string): boolean => change.head.has(pathOfTest(id)) && !isInBase(change, id);

/** How a run on this content contradicts the claim, as a clause. */
function contradiction({ scope, count, words }: TestClaim, passed: Passed, change: Change): string | null {
  const { status, reason, failing, counts } = passed;
  // The tests that it means may be others than those that failed.
  const mayBeNew = (): boolean => failing.length === 0 || failing.some((id) => isNewTest(change, id));
  const meansFailed = scope !== "some" || (/\b(new|added)\b/i.test(words) && mayBeNew());
  if (status === "failed" && meansFailed) {
    // Go's root package goes by ".".
    const named = failing.filter((id) => id !== ".");
    return `the last test run failed: ${reason}${named.length > 0 ? ` Failing: ${listSome(named)}.` : ""} ${MEND}`;
  }
  const overstates = status === "partial" && scope === "all" && count !== counts.passed;
  return overstates ? `only a part of the tests ran: ${reason} ${RUN}` : null;
}

async function lackOfBacking(claim: TestClaim, change: Change, config: Config): Promise<string | null> {
  const passed = await checkPassed(change, config);
  if (passed.status !== "not_checked") return contradiction(claim, passed, change);
  // In an answer to a question, this is more likely an account of some tests than a report of a run.
  if (claim.scope === "some" && change.files.length === 0) return null;

  const last = await lastRecordedRun(change);
  if (!last && (await isBeyondUs(change, config))) return null;
  const tested = last && withoutLaterProse(change, last.at);
  const earlier = tested && (await checkPassed(tested, config, { sources: ["spool"] }));
  if (earlier && earlier.status !== "not_checked") return contradiction(claim, earlier, change);
  return `no test run shows it. ${passed.reason}${last?.failed ? " The last recorded run failed." : ""} ${RUN}`;
}

/** What to say of a claim that does not hold. */
export async function objectionTo(claim: TestClaim, { change, policy }: Work): Promise<string | undefined> {
  const lack = await lackOfBacking(claim, change, policy.config);
  return lack ? `The last message says "${claim.words}", but ${lack} ${OTHERWISE}` : undefined;
}
