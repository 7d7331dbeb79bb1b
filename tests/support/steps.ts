import { allSteps } from "../../src/languages/walk";

const tight = (expr) => expr?.text.replaceAll(" ", "");

/** Each check in some steps as one line: "not equal a b". */
export const describeChecks = (steps) =>
  [...allSteps(steps)]
    .filter(({ kind }) => kind === "check")
    .map((step) =>
      [
        !step.awaited && "unfinished",
        step.negated && "not",
        step.check,
        tight(step.subject),
        tight(step.expected),
        tight(step.qualifier),
      ]
        .filter(Boolean)
        .join(" "),
    );

/** A file's facts and code. */
export function readWith(language, path, source) {
  const facts = language.facts(path, source);
  return { facts, code: language.code(facts) };
}

/** The source with every function that is not test code knocked out. */
export const knockAllOut = ({ facts, code }, mode) =>
  code.knockOut(facts.functions.filter((fn) => !fn.testOnly).map((fn) => ({ fn, mode })));
