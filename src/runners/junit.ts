import { messageOf, usageError } from "../core/errors";
import { type InputLimit, readAtMost } from "../core/files";
import { clip, decodeText, formatBytes } from "../core/text";
import type { CaseResult } from "./results";

/** One `testcase`, in its producer's words. */
export interface JUnitCase extends Pick<CaseResult, "message" | "flaky"> {
  /** The names of the suites around it, outermost first. */
  suites: string[];
  classname: string;
  name: string;
  /** Its own `file`, or that of the nearest suite that has one. */
  file: string | null;
  outcome: "passed" | "failed" | "load_error" | "skipped";
}

export const REPORT_LIMIT: InputLimit = { what: "test report", maxBytes: 128 << 20 };
const MAX_MESSAGE = 8000;
const PROLOG = /^(?:[^<]+|<\?.*?\?>|<!--.*?-->)*/s;

type Element = Bun.XML.Node;

const elementsIn = ({ children }: Element): Element[] =>
  children.filter((child) => typeof child === "object" && "name" in child);

const malformed = (name: string, problem: string): Error =>
  usageError(`test report malformed: ${name}: ${problem}`, "Run the tests again, writing JUnit XML.");

/** Reads a JUnit XML file from disk. See `readJUnit`. */
export function readJUnitFile(path: string, name = path): JUnitCase[] {
  const { size } = Bun.file(path);
  if (size > REPORT_LIMIT.maxBytes) {
    throw usageError(
      `test report too large: ${name} is over the limit of ${formatBytes(REPORT_LIMIT.maxBytes)}`,
      "Leave captured output out of the report, or split it into shards.",
    );
  }
  return readJUnit(decodeText(readAtMost(path, size)), name);
}

/**
 * Every test case of a JUnit XML report, at any depth. Header totals count retries or contradict the cases, so they are
 * ignored. Throws for a report that is empty, cut off or not JUnit.
 */
export function readJUnit(xml: string, name = "report"): JUnitCase[] {
  const root = parseXml(xml, name);
  if (!/^testsuites?$/.test(root.name)) throw malformed(name, `expected <testsuites>, got <${clip(root.name, 40)}>`);
  const cases: JUnitCase[] = [];
  function visit(element: Element, suites: string[], inherited: string | null): void {
    const file = element.attributes.file ?? element.attributes.filepath ?? inherited;
    const children = elementsIn(element);
    if (element.name === "testcase") cases.push(caseOf(element, children, suites, file));
    // A suite whose set-up crashed may hold the error itself.
    else if (children.some(isFailure))
      cases.push({ ...caseOf(element, children, suites, file), outcome: "load_error" });
    const inner = element.name === "testsuite" ? [...suites, element.attributes.name ?? ""] : suites;
    for (const child of children) if (/^test(suites?|case)$/.test(child.name)) visit(child, inner, file);
  }
  visit(root, [], null);
  return cases;
}

function parseXml(xml: string, name: string): Element {
  if (xml.trim() === "") throw malformed(name, "it is empty");
  // Entities that a DOCTYPE defines can blow up in memory. Further down, it is only a test's output.
  if (xml.slice(PROLOG.exec(xml)?.[0].length).startsWith("<!DOCTYPE")) throw malformed(name, "it has a DOCTYPE");
  // Runners copy terminal colours into reports, raw or as references, though XML forbids both.
  const legal = xml.replace(
    /[^\P{Cc}\t\n\r]|[\uFFFE\uFFFF]|&#(?:x0*(?:[0-8bcef]|1[\da-f])|0*(?:[0-8]|1[124-9]|2\d|3[01]));/giu,
    "",
  );
  try {
    return Bun.XML.parse(legal.trimStart(), { compact: false });
  } catch (error) {
    throw malformed(name, `cut off, or not XML (${clip(messageOf(error), 120)})`);
  }
}

const isFailure = ({ name }: Element): boolean => name === "failure" || name === "error";

function caseOf({ attributes }: Element, children: Element[], suites: string[], file: string | null): JUnitCase {
  const { classname = "", name = "", status = "" } = attributes;
  const failures = children.filter(isFailure);
  const skip = children.find((child) => child.name === "skipped");
  let outcome: JUnitCase["outcome"] = "passed";
  // node:test reports a failing `todo` with both children, and does not fail the run for it.
  if (failures.length > 0 && skip?.attributes.type !== "todo") {
    outcome = failures[0]?.attributes.message === "collection failure" ? "load_error" : "failed";
  } else if (skip || /^(disabled|notrun|skipped|ignored|pending)$/i.test(status)) outcome = "skipped";
  else if (/^(fail|failed|failure|error)$/i.test(status)) outcome = "failed";
  const flaky = outcome === "passed" && children.some((child) => /^(flaky|rerun)(Failure|Error)$/.test(child.name));
  const message = (outcome === "skipped" && skip ? [skip] : failures).map(accountOf).join("\n");
  return { suites, classname, name, file, outcome, message: clip(message, MAX_MESSAGE), flaky };
}

function accountOf({ attributes: { message = "" }, children }: Element): string {
  const body = children.filter((child) => typeof child === "string").join("");
  return (body.includes(message) ? body : `${message}\n${body}`).trim();
}

const BADNESS = { skipped: 0, passed: 1, failed: 2, load_error: 3 };

/** What tells one test from another. Older node:test gives every case the class "test". */
export const keyOf = ({ file, classname, suites, name }: JUnitCase): string =>
  [file, /^(test)?$/.test(classname) ? suites.join("\0") : classname, name].join("\0");

/** A shard that skipped a test says less than the one that ran it, and a failure says most. */
const badnessOf = ({ outcome, flaky }: JUnitCase): number => BADNESS[outcome] + (flaky ? 0.5 : 0);

const worstOf = (cases: readonly JUnitCase[]): JUnitCase =>
  cases.reduce((worst, each) => (badnessOf(each) > badnessOf(worst) ? each : worst));

/**
 * The cases of several reports as one run, where the worst duplicate wins. Within one report, a repeated name with a
 * failure is one test that was retried or failed twice over, and one without is several tests that share a title.
 */
export function mergeReports(reports: readonly JUnitCase[][]): JUnitCase[] {
  const merged = new Map<string, JUnitCase[]>();
  for (const [key, namesakes] of reports.flatMap((cases) => [...Map.groupBy(cases, keyOf)])) {
    const worst = worstOf(namesakes);
    const held = merged.get(key);
    if (held && badnessOf(worstOf(held)) >= badnessOf(worst)) continue;
    const isOneTest = worst.name !== "" && BADNESS[worst.outcome] >= BADNESS.failed;
    merged.set(key, isOneTest ? namesakes.filter((each) => each === worst || each.outcome === "skipped") : namesakes);
  }
  return [...merged.values()].flat();
}
