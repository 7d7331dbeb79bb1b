// What a runner's account of a failure says about its cause.

import type { Snapshot } from "../../change/snapshot";
import type { Test } from "../../languages/code";
import { isTestCode } from "../../languages/test-code";
import { isSameFile, linesIn, placesIn } from "../../runners/traceback";
import type { Delta } from "./delta";
import type { Observation } from "./observation";
import type { Reading } from "./reading";

const MISSING_NAME =
  /\b(ImportError|ModuleNotFoundError|NameError|AttributeError|ReferenceError|ERR_MODULE_NOT_FOUND)\b|is not a (function|constructor)|Cannot find (module|package)|does not provide an export/;

/** The test failed because something that it names is not there. */
export const lacksName = ({ outcome, message }: Observation): boolean =>
  outcome === "load_error" || MISSING_NAME.test(message);

/** Besides that, JavaScript gives `undefined` for a missing name, and fails only when something is asked of it. */
export const mayLackName = (observation: Observation): boolean =>
  lacksName(observation) || observation.message.includes("Cannot read properties of undefined");

export const failedAnAssertion = ({ message }: Observation): boolean =>
  /Assert(ion)?(Failed)?Error|assertion.*failed/i.test(message);

/** The traceback passes through the product's own code. */
export function crashedInProduct({ message }: Observation, code: Snapshot): boolean {
  const files = [...new Set(placesIn(message).map(({ file }) => file))].filter(
    (file) => !isTestCode(file) && !/node_modules|site-packages|\/lib\/python/.test(file),
  );
  return code
    .entries()
    .keys()
    .some((path) => !isTestCode(path) && files.some((file) => isSameFile(file, path)));
}

/** The test itself opened a file of the project that was not there yet. */
export const missedFile = ({ message }: Observation, { looksAround, strings }: Reading, { paths }: Delta): boolean =>
  looksAround &&
  message
    .split("\n")
    .some((line) => /no such file/i.test(line) && paths.some((path) => strings.has(path) && line.includes(path)));

/** A check that only looks for a name, a file or source text may be all that failed. */
export function failedOnSurface(observation: Observation, test: Test, { idle }: Reading): boolean {
  // Cutting the neighbours away moves the lines, so then any of them may be the one.
  if (observation.isolated || lacksName(observation)) return idle.length > 0;
  const lines = linesIn(observation.message, test.path);
  return idle.some(({ line }) => lines.includes(line));
}
