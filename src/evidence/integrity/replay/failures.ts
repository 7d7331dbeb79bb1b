// What a runner's account of a failure tells us.

import { nameOf } from "../../../core/paths";
import { pathOfTest } from "../../../languages/code";
import type { TestResult } from "../../../trial/trial";
import type { Comparison } from "../comparison";
import type { Place } from "../trace/model";
import { vanishedIn } from "../vanished";
import { wordsIn } from "../words";

const UNKNOWN_NAME =
  /\b(AttributeError|ImportError|ModuleNotFoundError|NameError|ReferenceError|NoSuch\w+Error|KeyError)\b|is not a (function|constructor)|is not defined|unexpected keyword|does not (exist|provide)|of undefined/;
const WRONG_CALL = /TypeError: .*(positional arguments?|required keyword|multiple values for)/;
const OBJECTS =
  /Assertion\w*Error|assertion .*failed|ERR_ASSERTION|expect\(\w|DID NOT RAISE|\bFailed: |ComparisonFailure|Snapshot|^(E +)?assert /m;

export const hasFailed = ({ outcome }: Pick<TestResult, "outcome">): boolean =>
  outcome === "failed" || outcome === "timed_out";

export const isRed = (result: Pick<TestResult, "outcome">): boolean =>
  hasFailed(result) || result.outcome === "load_error";

export const missesName = ({ message }: TestResult): boolean => UNKNOWN_NAME.test(message);

/** None of its rows got as far as the behaviour that it is about. */
export function tripsOnName(comparison: Comparison, failure: TestResult): boolean {
  const { unknownNow } = vanishedIn(comparison);
  const namesIt = (line: string) => UNKNOWN_NAME.test(line) && wordsIn(line).some((word) => unknownNow.has(word));
  const trips = ({ message }: { message: string }) => WRONG_CALL.test(message) || message.split("\n").some(namesIt);
  return trips(failure) && failure.cases.filter((each) => hasFailed(each) && each.row !== null).every(trips);
}

/** A check objected to a result, as opposed to the code crashing before there was one. */
export const failedACheck = ({ id, message }: TestResult): boolean =>
  pathOfTest(id).endsWith(".go") ? !message.includes("panic:") : OBJECTS.test(message);

export const cites = ({ message }: TestResult, { path, line }: Place): boolean =>
  new RegExp(`${RegExp.escape(nameOf(path))}(:|", line )${line}\\b`).test(message);

/** The checks that the runner's account points at, or all of them if it points at none. */
export function failing<T>(all: T[], checkOf: (each: T) => Place, failure: TestResult): T[] {
  const cited = all.filter((each) => cites(failure, checkOf(each)));
  return cited.length > 0 ? cited : all;
}
