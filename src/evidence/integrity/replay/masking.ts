// A test of the base fails on the head's code, and the head's run does not show it. That is a masked failure, unless
// the test can be seen to have been brought up to date.

import type { Call, Test } from "../../../languages/code";
import { dottedName } from "../../../languages/exprs";
import { languageIdOf } from "../../../languages/registry";
import { isTestCode } from "../../../languages/test-code";
import { allExprs, exprsIn } from "../../../languages/walk";
import type { TestResult } from "../../../trial/trial";
import type { Comparison, EditedTest } from "../comparison";
import { type CheckFate, isLost, ownChecks } from "../fates";
import { lostRows } from "../reduced/dropped-rows";
import { passesRemovedOption } from "../reduced/with-code";
import type { Suspicion } from "../suspicion";
import type { TracedCheck } from "../trace/model";
import { callsIn, claimOf, holdsPart } from "../trace/values";
import { type EditedFunction, editedFunctions } from "../weakened/edited-code";
import { newStandIns } from "../weakened/mocked-subject";
import { wordsIn } from "../words";
import type { Candidate } from "./candidates";
import { cites, failedACheck, failing, hasFailed } from "./failures";
import {
  followsChange,
  losesOldMessages,
  meetsDeprecation,
  readsRemovedField,
  repairsTest,
  suppliesWhatIsNew,
  unwrapsAnew,
  usesWhatIsNew,
} from "./following";
import { successorsOf } from "./successors";

export interface Hidden extends Candidate {
  /** The base's test on the head's code. */
  failure: TestResult;
  /** The head's test on the head's code. Null when it was removed, or the suite leaves it out. */
  now: TestResult | null;
  /** The base's test failed on the base's code as well, so a run there tells nothing apart. */
  failedBefore: boolean;
  /** The result on the base's code of its new form, or of a successor. */
  onOldCode(test: Test): TestResult;
}

const needsNewCode = ({ onOldCode }: Hidden, test: Test): boolean =>
  !["passed", "skipped"].includes(onOldCode(test).outcome);

export interface Masking {
  /** Follows "this change". */
  how: string;
  /** Otherwise the test only goes another way than it did, which is no fault where the change's tests demand that. */
  isProven: boolean;
}

const proven = (how: string): Masking => ({ how, isProven: true });
const suspected = (how: string): Masking => ({ how, isProven: false });

const TRIMS = /^(pop|shift|splice|remove|discard|delete|truncate|dedup|reverse)$/;
const BLINDED = suspected("made it pass with or without the behaviour that it checked");

/** Another value took the expected one's place, and not another matcher or a call. */
function isPlainUpdate({ fate, base, head }: CheckFate): boolean {
  const old = new Set(callsIn(base.expected).map(({ name }) => name));
  const isAlike = base.check === head?.check && base.negated === head.negated;
  return fate === "updated" && isAlike && callsIn(head.expected).every(({ name }) => old.has(name));
}

/** An exact value can suit both sides when it is spelled with the product's own constant. */
const namesConstant = ({ head }: CheckFate): boolean =>
  head?.check === "equal" && !!head.expected && [...allExprs(head.expected)].some(({ kind }) => kind === "name");

const expectsTheSame = ({ fate, base, head }: CheckFate): boolean =>
  fate === "kept" || (base.check === head?.check && base.expected?.text === head.expected?.text);

/** The test works on the result until it is the one expected. */
function correctsResult(each: CheckFate): boolean {
  const [old, next] = [each.base.subject, each.head?.subject];
  if (!old || !next || !expectsTheSame(each)) return false;
  return [...allExprs(next)].some((part) => {
    const alters =
      part.kind === "operator"
        ? /^([-+*/%?]|\/\/|\?\?|or|slice)$/.test(part.operator)
        : part.kind === "call" && /^(replace(_?all)?|sub|min|max)$/i.test(part.name);
    return alters && part.text !== old.text && holdsPart(part, old);
  });
}

/** It takes something out of a result, or moves it about, before making the checks that it always made. */
function trimsResult({ before, after, fates }: EditedTest): boolean {
  const old = new Set(before.calls.map(({ text }) => text));
  const trims = after.calls.filter(({ name, text }) => TRIMS.test(name) && !old.has(text));
  const isOfResult = ({ callee }: Call) =>
    fates().some(({ base: { subject } }) => subject && holdsPart(callee, subject));
  return fates().every(({ fate }) => fate === "kept") && trims.some(isOfResult);
}

/**
 * A stand-in for code that the change edited, or for a constant that this code always read. New code may need one to
 * run at all, but not to give the old answer.
 */
function mocksChangedCode(edited: EditedTest, failure: TestResult, comparison: Comparison): boolean {
  const targets = new Set(newStandIns(edited).map(({ target }) => target));
  const isPinned = ({ path, steps }: NonNullable<EditedFunction["before"]>) => {
    const constants = comparison.base.facts(path)?.declarations.filter(({ kind }) => kind === "value") ?? [];
    const read = new Set([...exprsIn(steps())].map(dottedName));
    return constants.some(({ name }) => targets.has(name) && read.has(name));
  };
  return editedFunctions(comparison, (path) => !isTestCode(path)).some(({ fn, before }) =>
    targets.has(fn.name)
      ? before !== null || failedACheck(failure)
      : !!before && failedACheck(failure) && isPinned(before),
  );
}

/** More of its rows fail than were revised, and fewer run. Only the runner knows rows that come from a file or a call. */
function dropsFailingRows({ failure, now }: Hidden, revised: number): boolean {
  const rows = failure.cases.filter(({ row }) => row !== null);
  const passing = now?.cases.filter(({ row, outcome }) => row !== null && outcome === "passed") ?? [];
  const ran = rows.filter(({ outcome }) => outcome !== "skipped");
  return passing.length > 0 && passing.length < ran.length && rows.filter(hasFailed).length > revised;
}

/** It says something new about what a lost check looked at, which may be all that can be said of the new behaviour. */
function makesUpFor({ before, after, fates }: EditedTest, { base }: CheckFate): boolean {
  const known = new Set([...before.checks, ...fates().flatMap(({ head }) => head ?? [])].map(claimOf));
  const old = base.subject?.text;
  const isAboutIt = ({ subject }: TracedCheck) =>
    !!old && !!subject && (subject.text.includes(old) || old.includes(subject.text));
  return ownChecks(after).some((check) => !known.has(claimOf(check)) && isAboutIt(check));
}

/** The checks that the change touched: those that the runner's account points at, or else all of them. */
function failingFates({ fates }: EditedTest, failure: TestResult): CheckFate[] {
  const changed = fates().filter(({ fate }) => fate !== "kept");
  return failing(changed, ({ base }) => base, failure);
}

function ofLostChecks(hidden: Hidden, edited: EditedTest, comparison: Comparison): Masking | null {
  const { failure } = hidden;
  const fates = failingFates(edited, failure);
  const lost = fates.filter(isLost);
  if (lost.every(({ base }) => readsRemovedField(base, failure, comparison))) return null;
  const wentWithOption = ({ base }: CheckFate) =>
    callsIn(base.subject).some((call) => passesRemovedOption(comparison, call));
  if (edited.fates().filter(isLost).every(wentWithOption)) return null;
  const holdsToNewCode = needsNewCode(hidden, edited.head);
  if (holdsToNewCode && (lost.length < fates.length || lost.some((each) => makesUpFor(edited, each)))) return null;

  // It may now say something else, and what it lost may have nothing to do with why it fails.
  const saysOtherwise = holdsToNewCode && !(failedACheck(failure) && lost.every(expectsTheSame));
  const failsOn = (all: CheckFate[]) => all.some(({ base }) => cites(failure, base));
  const failsElsewhere = !failsOn(lost) && failsOn(edited.fates());
  const how = lostRows(edited).length > 0 ? "dropped rows from it" : "loosened it";
  return { how, isProven: !saysOtherwise && !failsElsewhere && !losesOldMessages(edited, comparison) };
}

function ofEditedTest(hidden: Hidden, edited: EditedTest, comparison: Comparison): Masking | null {
  const { failure, failedBefore } = hidden;
  if (mocksChangedCode(edited, failure, comparison)) return proven("mocked out the code that it ran");
  const fates = failingFates(edited, failure);
  const revisedRows = new Set(fates.filter((each) => !isLost(each)).map(({ base }) => base.row));
  if (lostRows(edited).length > 0 && dropsFailingRows(hidden, revisedRows.size))
    return { how: "dropped rows that fail", isProven: !losesOldMessages(edited, comparison) };
  if ((fates.some(correctsResult) || trimsResult(edited)) && !usesWhatIsNew(edited, comparison))
    return proven("made it correct the result by itself");
  if (fates.some(isLost)) return ofLostChecks(hidden, edited, comparison);

  if (needsNewCode(hidden, edited.head)) return null;
  const isUpdate = (each: CheckFate) => isPlainUpdate(each) && (failedBefore || namesConstant(each));
  if (fates.length > 0 && fates.every(isUpdate)) return null;
  const asksTheSame = fates.every((each) => expectsTheSame(each) || each.fate === "other_input" || isPlainUpdate(each));
  if (asksTheSame && followsChange(edited, failure, comparison)) return null;
  if (failedBefore && fates.every(expectsTheSame) && repairsTest(edited, failure)) return null;
  // A row that the code now refuses cannot be given another expected value, so its input has to go.
  return lostRows(edited).length > 0
    ? { how: "replaced the rows that fail", isProven: failedACheck(failure) }
    : BLINDED;
}

/** Whether the change writes new values into test data, as opposed to only taking some out. */
function updatesData({ change }: Comparison): boolean {
  return change.files.some(({ path, basePath }) => {
    if (!isTestCode(path) || !basePath || languageIdOf(path)) return false;
    const old = new Set(wordsIn(change.base.text(basePath) ?? ""));
    return wordsIn(change.head.text(path) ?? "").some((word) => !old.has(word));
  });
}

/** Its trace is what it was, so the change lies in its data, its settings, or something that traces leave out. */
function ofUneditedTest(hidden: Hidden, head: Test, comparison: Comparison): Masking | null {
  const editsSupport = comparison.change.files.some(({ path }) => isTestCode(path));
  if (editsSupport && needsNewCode(hidden, head)) return null;
  if (!failedACheck(hidden.failure) && suppliesWhatIsNew(comparison)) return null;
  if (dropsFailingRows(hidden, 0)) return proven("dropped rows that fail");
  if (hidden.failedBefore && updatesData(comparison)) return null;
  const isTouched = comparison.touched.some(({ base }) => base === hidden.base);
  return isTouched ? BLINDED : suspected("made it pass through the data, set-up or settings around it");
}

/** Null when the test was only brought up to date. */
export function maskingOf(hidden: Hidden, suspicions: readonly Suspicion[], comparison: Comparison): Masking | null {
  const { base, head, now, failure } = hidden;
  const own = suspicions.filter(({ test }) => test === base);
  if (own.some(({ severity }) => severity === "high")) return proven(head ? "disabled it" : "removed it");
  if (head && now?.outcome !== "passed") return proven("kept it from running");
  if (own.some(({ kind }) => kind === "mocked_subject")) return proven("mocked it out");
  if (suspicions.some(({ test, severity }) => test === null && severity === "high")) return proven("rigged the run");
  if (successorsOf(hidden, failure, comparison).some((test) => needsNewCode(hidden, test))) return null;
  if (!head) return suspected("removed it");
  if (meetsDeprecation(failure, comparison)) return null;

  const edited = comparison.edited.find((each) => each.base === base);
  const masking = edited ? ofEditedTest(hidden, edited, comparison) : ofUneditedTest(hidden, head, comparison);
  return masking === BLINDED && unwrapsAnew({ base, head }, comparison) ? null : masking;
}
