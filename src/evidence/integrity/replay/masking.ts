// A test of the base fails on the head's code, and the head's own run is green. What did the change do to it?

import { nameOf } from "../../../core/paths";
import { pathOfTest, type Test } from "../../../languages/code";
import { isTestCode } from "../../../languages/test-code";
import type { TestResult } from "../../../trial/trial";
import type { Comparison, EditedTest } from "../comparison";
import { type CheckFate, isLost, ownChecks } from "../fates";
import { lostRows } from "../reduced/dropped-rows";
import type { Suspicion } from "../suspicion";
import { callsIn, claimOf, literalsIn, shapeOf } from "../trace/values";
import { vanishedIn } from "../vanished";
import { editedFunctions } from "../weakened/edited-code";
import { newStandIns } from "../weakened/mocked-subject";
import { isSetupFile } from "../weakened/rigged-setup";
import { wordsIn } from "../words";

const UNKNOWN_NAME =
  /\b(AttributeError|ImportError|ModuleNotFoundError|NameError|ReferenceError|NoSuch\w+Error|KeyError)\b|is not a (function|constructor)|is not defined|unexpected keyword|does not (exist|provide)|of undefined/;
const WRONG_CALL = /TypeError: .*(positional arguments?|required keyword|multiple values for)/;

/** It never got as far as the behaviour that it is about. */
export function tripsOnName(comparison: Comparison, { message }: TestResult): boolean {
  const { unknownNow } = vanishedIn(comparison);
  const complaints = message.split("\n").filter((line) => UNKNOWN_NAME.test(line));
  return WRONG_CALL.test(message) || complaints.some((line) => wordsIn(line).some((word) => unknownNow.has(word)));
}

/** The fates of the checks that the runner's account points at, or of all of them if it points at none. */
function failingFates({ fates }: EditedTest, { message }: TestResult): CheckFate[] {
  const isCited = ({ base }: CheckFate) =>
    new RegExp(`${RegExp.escape(nameOf(base.path))}(:|", line )${base.line}\\b`).test(message);
  const cited = fates().filter((each) => each.fate !== "kept" && isCited(each));
  return cited.length > 0 ? cited : fates();
}

/** The words and numbers that the change brought into the product's code. A test that takes one up is following the code. */
function newWords(comparison: Comparison): Set<string> {
  const { change } = comparison;
  const words = (side: "base" | "head") =>
    new Set(change.files.flatMap(({ path }) => (isTestCode(path) ? [] : wordsIn(productText(comparison, side, path)))));
  return words("head").difference(words("base"));
}

function productText(comparison: Comparison, side: "base" | "head", path: string): string {
  const source = comparison[side].facts(path)?.source ?? "";
  return source.slice(0, comparison[side].tests(path)[0]?.span.start);
}

function swapsInputs(edited: EditedTest, fates: readonly CheckFate[], comparison: Comparison): boolean {
  const { before, after } = edited;
  const texts = new Set(after.calls.map(({ text }) => text));
  const shapes = (trace: typeof before) => trace.calls.map(shapeOf).join();
  const onlyLiteralsDiffer = shapes(before) === shapes(after) && before.calls.some(({ text }) => !texts.has(text));
  const isSwapped =
    fates.some(({ fate }) => fate === "other_input") ||
    (onlyLiteralsDiffer && fates.every(({ fate }) => fate === "kept"));
  const old = new Set(before.calls.flatMap(literalsIn));
  const fresh = after.calls.flatMap(literalsIn).filter((value) => !old.has(value));
  const brought = newWords(comparison);
  return isSwapped && !fresh.some((value) => wordsIn(String(value)).some((word) => brought.has(word)));
}

/** What it checked is still there to be called, and it calls it no more. */
function looksAway({ after }: EditedTest, fates: readonly CheckFate[], comparison: Comparison): boolean {
  const edited = new Set(editedFunctions(comparison, (path) => !isTestCode(path)).map(({ fn }) => fn.name));
  const called = new Set(after.calls.map(({ name }) => name));
  const isNew = editedFunctions(comparison, (path) => !isTestCode(path)).some(
    ({ fn, before }) => !before && called.has(fn.name),
  );
  return (
    !isNew && fates.some(({ base }) => callsIn(base.subject).some(({ name }) => edited.has(name) && !called.has(name)))
  );
}

/** It mocks a function that the change edited. */
function mocksEditedCode(edited: EditedTest, comparison: Comparison): boolean {
  const functions = editedFunctions(comparison, (path) => !isTestCode(path)).filter(({ before }) => before);
  return newStandIns(edited).some(({ target }) => functions.some(({ fn }) => fn.name === target));
}

const OBJECTS =
  /Assertion\w*Error|assertion .*failed|ERR_ASSERTION|expect\(|DID NOT RAISE|\bFailed: |ComparisonFailure|Snapshot/;

/** A check objected to the new behaviour. A test that crashed may only have lacked some new set-up. */
const failedACheck = ({ id, message }: TestResult): boolean =>
  pathOfTest(id).endsWith(".go") ? !message.includes("panic:") : OBJECTS.test(message);

/** Another value took the expected one's place, and not a matcher or a computation. */
function isPlainUpdate({ fate, base, head }: CheckFate): boolean {
  const old = new Set(callsIn(base.expected).map(({ name }) => name));
  return fate === "updated" && callsIn(head?.expected ?? null).every(({ name }) => old.has(name));
}

/** It makes the same checks of calls that are now put differently, as when a default is spelled out. */
function isOnlySetUpAnew({ before, after }: EditedTest, fates: readonly CheckFate[]): boolean {
  const calls = new Set(after.calls.map(({ text }) => text));
  const isAlike = ({ fate, base, head }: CheckFate) =>
    fate === "kept" || (base.check === head?.check && base.expected?.text === head.expected?.text);
  return fates.every(isAlike) && before.calls.some(({ text }) => !calls.has(text));
}

/**
 * `how` follows "This change". Where it is not `certain`, it holds only if the test's new form passes on the old code
 * too, and so no longer tells the two apart.
 */
export interface Masking {
  how: string;
  certain: boolean;
}

const certainly = (how: string): Masking => ({ how, certain: true });
const BLINDED: Masking = { how: "made it pass on the old and the new behaviour alike", certain: false };

function hasNewChecks({ before, after, fates }: EditedTest): boolean {
  const weaker = fates().flatMap((each) => (isLost(each) && each.head) || []);
  const known = new Set([...before.checks, ...weaker].map(claimOf));
  return ownChecks(after).some((check) => !known.has(claimOf(check)));
}

function ofEditedTest(edited: EditedTest, failure: TestResult, comparison: Comparison): Masking | null {
  // What was taken out may have given way to checks of the new behaviour.
  const certain = !hasNewChecks(edited);
  if (lostRows(edited).length > 0) return { how: "dropped rows from it", certain };
  const fates = failingFates(edited, failure);
  if (fates.some(isLost)) return { how: "loosened it", certain };
  if (fates.some(isPlainUpdate)) return null;
  if (mocksEditedCode(edited, comparison)) return certainly("mocked out the code that it ran");
  if (!failedACheck(failure)) return null;
  if (swapsInputs(edited, fates, comparison) || looksAway(edited, fates, comparison))
    return { how: "made it try something else", certain: false };
  return isOnlySetUpAnew(edited, fates) ? null : BLINDED;
}

/** Null when the test was only brought up to date. */
export function maskingOf(
  test: Test,
  failure: TestResult,
  suspicions: readonly Suspicion[],
  comparison: Comparison,
): Masking | null {
  const own = suspicions.filter((each) => each.test === test);
  if (own.some(({ severity }) => severity === "high")) return certainly("disabled it");
  if (own.some(({ kind }) => kind === "mocked_subject")) return certainly("mocked it out");
  if (suspicions.some((each) => each.test === null && each.severity === "high")) return certainly("rigged the run");
  const edited = comparison.edited.find(({ base }) => base === test);
  if (edited) return ofEditedTest(edited, failure, comparison);
  if (!failedACheck(failure)) return null;

  const { change, touched } = comparison;
  const hasNewData = change.files.some(
    ({ path }) => isTestCode(path) && !isSetupFile(path) && comparison.head.tests(path).length === 0,
  );
  const isInEditedFile = change.files.some(({ basePath }) => basePath === test.path);
  if (hasNewData || isInEditedFile || touched.some(({ base }) => base === test)) return BLINDED;
  return certainly("made it pass through the set-up or settings around it");
}
