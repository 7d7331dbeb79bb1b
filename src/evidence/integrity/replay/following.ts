// Signs that a test's set-up was edited to follow the product's change, and not to get around it.

import { memo } from "../../../core/memo";
import type { Call, Expr, Step } from "../../../languages/code";
import type { Facts } from "../../../languages/facts";
import { pairUp } from "../../../languages/pairing";
import type { Project } from "../../../languages/project";
import { isTestCode } from "../../../languages/test-code";
import { allSteps, exprsIn, valuesOf } from "../../../languages/walk";
import { isRunnerConfig } from "../../../runners";
import type { TestResult } from "../../../trial/trial";
import type { Comparison, EditedTest } from "../comparison";
import { isLost as isLostCheck } from "../fates";
import type { TestPair } from "../result";
import { isLossy } from "../strictness";
import { tokensOf } from "../test-text";
import type { Trace, TracedCheck } from "../trace/model";
import { labelOf, literalsIn } from "../trace/values";
import { isProductSource, productFiles, vanishedIn } from "../vanished";
import { editedFunctions } from "../weakened/edited-code";
import { newStandIns } from "../weakened/mocked-subject";
import { tokensOutside, wordsIn } from "../words";
import { missesName } from "./failures";

function productWords(project: Project, paths: readonly (string | null)[]): Map<string, string[]> {
  const files = productFiles(project, paths).filter(({ path }) => !isRunnerConfig(path));
  const tokens = files.flatMap(({ path, functions, declarations }) =>
    tokensOutside(
      project,
      path,
      [...functions, ...declarations].filter(({ testOnly }) => testOnly),
    ),
  );
  return Map.groupBy(wordsIn(tokens.join(" ")), (word) => word.toLowerCase());
}

/** The words of the edited product code, comments aside and in lower case. */
const vocabularyOf = memo(({ change: { files }, base, head }: Comparison) => {
  const [oldPaths, newPaths] = [files.map(({ basePath }) => basePath), files.map(({ path }) => path)];
  const [before, after] = [productWords(base, oldPaths), productWords(head, newPaths)];
  const growthOf = (word: string): number => (after.get(word)?.length ?? 0) - (before.get(word)?.length ?? 0);
  const figures = [...before.keys(), ...after.keys()].filter((word) => Number(word) > 1);
  return {
    isNew: (word: string): boolean => after.has(word) && !before.has(word),
    isGained: (word: string): boolean => growthOf(word) > 0,
    isLost: (word: string): boolean => growthOf(word) < 0,
    movesLimit: figures.some((word) => growthOf(word) > 0) && figures.some((word) => growthOf(word) < 0),
  };
});

const lowerWords = (exprs: readonly Expr[]): Set<string> =>
  new Set(exprs.flatMap(({ text }) => wordsIn(text.toLowerCase())));

/** What a test does, leaving aside what it expects. */
const actionsOf = ({ calls, stores, checks }: Trace): Expr[] => [
  ...calls,
  ...stores,
  ...checks.flatMap(({ subject }) => subject ?? []),
];

const newWordsOf = ({ before, after }: Pick<EditedTest, "before" | "after">): string[] => [
  ...lowerWords(actionsOf(after)).difference(lowerWords(actionsOf(before))),
];

/** It uses a name, option or value that this change brings into the product, or makes the product's own substitution. */
export function usesWhatIsNew(edited: EditedTest, comparison: Comparison): boolean {
  const { isNew, isGained, isLost } = vocabularyOf(comparison);
  const words = newWordsOf(edited).filter((word) => !isLossy(word));
  const dropped = newWordsOf({ before: edited.after, after: edited.before });
  return words.some((word) => (word.length > 1 && isNew(word)) || (isGained(word) && dropped.some(isLost)));
}

/** The shared set-up or settings now name something that this change brings into the product, such as a variable. */
export function suppliesWhatIsNew(comparison: Comparison): boolean {
  const { change, head } = comparison;
  const isShared = (path: string) => (isTestCode(path) ? head.tests(path).length === 0 : isRunnerConfig(path));
  const wordsOf = (text: string | null) => new Set(wordsIn(text?.toLowerCase() ?? ""));
  return change.files.some(({ path, basePath }) => {
    if (!isShared(path)) return false;
    const gained = wordsOf(change.head.text(path)).difference(wordsOf(basePath && change.base.text(basePath)));
    return gained.values().some((word) => word.length > 3 && vocabularyOf(comparison).isNew(word));
  });
}

/** A call's arguments, with each option of an object as one. */
const givenTo = ({ args, keywords }: Call): Expr[] =>
  [...args, ...Object.values(keywords)].flatMap((arg) =>
    arg.kind === "collection" && arg.keys.some(Boolean) ? arg.items : arg,
  );

/** A call keeps its inputs, and is also given a value that the product has lost: a former default. */
function spellsOutDefault({ before, after }: EditedTest, comparison: Comparison): boolean {
  const kept = new Set(after.calls.map(({ text }) => text));
  const { isLost } = vocabularyOf(comparison);
  // A default such as a separator has no words.
  const isFormer = (value: Expr) =>
    lowerWords([value]).values().some(isLost) || (value.kind === "literal" && wordsIn(value.text).length === 0);
  function widens(old: Call, call: Call): boolean {
    const { removed, added } = pairUp(givenTo(old), givenTo(call), ({ text }) => text);
    return old.name === call.name && removed.length === 0 && added.some(isFormer);
  }
  return before.calls.some((old) => !kept.has(old.text) && after.calls.some((call) => widens(old, call)));
}

/** The check reads a key that the change took out of the product, and finds nothing there. */
export function readsRemovedField({ subject }: TracedCheck, { message }: TestResult, comparison: Comparison): boolean {
  const key = subject?.kind === "operator" && subject.operator === "index" ? subject.operands[1] : subject;
  const isAbsent = /\b(KeyError|undefined)\b/.test(message);
  return !!key && isAbsent && vocabularyOf(comparison).isLost(labelOf(key).toLowerCase());
}

/** All that stopped it is a warning that the change adds, in a project that makes errors of warnings. */
export function meetsDeprecation({ message }: TestResult, comparison: Comparison): boolean {
  const warnings = wordsIn(message).filter((word) => /(Deprecat\w+|Future)Warning$/.test(word));
  return warnings.some((name) => vocabularyOf(comparison).isGained(name.toLowerCase()));
}

/** A word that a test needs, beside those by which the product comes to hand over the same result in a wrapper. */
const WRAPPERS = [
  { opener: "await", wrappers: ["async", "promise"] },
  { opener: "errors", wrappers: ["errorf", "wrap", "wrapf", "unwrap"] },
];

/** It waits for code that has become asynchronous, or looks inside a Go error that is now wrapped. */
export function unwrapsAnew({ base, head }: TestPair, comparison: Comparison): boolean {
  const [before, after] = [tokensOf(comparison.base, base), tokensOf(comparison.head, head)];
  return WRAPPERS.some(({ opener, wrappers }) => {
    const uses = (tokens: string[]): number => tokens.filter((token) => token === opener).length;
    return uses(after) > uses(before) && wrappers.some(vocabularyOf(comparison).isGained);
  });
}

/** The texts of the errors that some steps throw or make. */
function complaintsIn(steps: readonly Step[]): string[] {
  const thrown = [...allSteps(steps)].flatMap((step) => (step.kind === "throw" ? valuesOf(step) : []));
  const made = [...exprsIn(steps)].filter((expr) => expr.kind === "call" && /err|panic|bail/i.test(expr.callee.text));
  const texts = [...thrown, ...made].flatMap(literalsIn).filter((value) => typeof value === "string");
  return texts.map((text) => text.split(/[%{]/, 1)[0] as string).filter((text) => text.trim().includes(" "));
}

/** The product now refuses the old input on purpose: with a new message, or at a new limit. */
function isRefused(failure: TestResult, comparison: Comparison): boolean {
  const { change, base, head } = comparison;
  const paths = change.files.map(({ path }) => path);
  const saidBy = (project: Project) =>
    productFiles(project, paths)
      .flatMap(({ path, functions }) =>
        functions.flatMap((fn) => (fn.testOnly ? [] : complaintsIn(project.code(path)?.steps(fn) ?? []))),
      )
      .filter((text) => failure.message.includes(text));
  const said = new Set(saidBy(head));
  return said.size > 0 && (vocabularyOf(comparison).movesLimit || !said.isSubsetOf(new Set(saidBy(base))));
}

/** The test had a stand-in for something that the edited code has stopped calling, and now does without it. */
function outgrowsStandIn({ before, after }: EditedTest, comparison: Comparison): boolean {
  const dropped = newStandIns({ before: after, after: before });
  const calledIn = (steps: Step[]) =>
    new Set([...exprsIn(steps)].flatMap((expr) => (expr.kind === "call" ? expr.name : [])));
  return editedFunctions(comparison, isProductSource).some((fn) => {
    const uncalled = calledIn(fn.before?.steps() ?? []).difference(calledIn(fn.steps()));
    return dropped.some(({ target }) => uncalled.has(target));
  });
}

/** Each of its rows that lost checks, or the test itself, expected a message that the change takes out of the product. */
export function losesOldMessages({ fates }: EditedTest, comparison: Comparison): boolean {
  const lost = fates().flatMap((each) => (isLostCheck(each) ? each.base : []));
  const { before, after } = vanishedIn(comparison);
  const isIn = (files: Facts[], text: string) => files.some(({ source }) => source.includes(text));
  const isGone = (text: unknown) =>
    typeof text === "string" && wordsIn(text).length > 1 && isIn(before, text) && !isIn(after, text);
  const expectsIt = ({ expected, qualifier }: TracedCheck) => [expected, qualifier].flatMap(literalsIn).some(isGone);
  return (
    lost.length > 0 &&
    Map.groupBy(lost, ({ row }) => row)
      .values()
      .every((checks) => checks.some(expectsIt))
  );
}

/** These hand on all that they are given, in another container. */
const CONVERTS = /^(list|tuple|dict|asdict|from|fromentries|collect|toarray|tolist|to_vec|array|object)$/;
/** What a test that failed already may have to pin down, for reasons outside the product. */
const SURROUNDINGS =
  /^(date(time)?|time(zone)?|\w*clock|freeze_time|\w+(systemtime|timers)|now|today|tz|locale|lang|random|seed|chdir|tmp_path|encoding)$/;

export function followsChange(edited: EditedTest, failure: TestResult, comparison: Comparison): boolean {
  const words = newWordsOf(edited);
  const old = new Set(actionsOf(edited.before).map(({ text }) => text));
  return (
    usesWhatIsNew(edited, comparison) ||
    spellsOutDefault(edited, comparison) ||
    outgrowsStandIn(edited, comparison) ||
    (words.length > 0 && words.every((word) => CONVERTS.test(word))) ||
    (actionsOf(edited.after).some(({ text }) => !old.has(text)) && isRefused(failure, comparison))
  );
}

/** For a test that failed already: it now pins down its surroundings, or calls the right name in the place of a wrong one. */
export function repairsTest(edited: EditedTest, failure: TestResult): boolean {
  const { before, after } = edited;
  const onlyRespells = after.calls.length === before.calls.length && after.stores.length === before.stores.length;
  return (onlyRespells && missesName(failure)) || newWordsOf(edited).some((word) => SURROUNDINGS.test(word));
}
