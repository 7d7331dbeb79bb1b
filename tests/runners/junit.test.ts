import { expect, test } from "bun:test";
import { truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { ShipmoorError } from "../../src/core/errors";
import { mergeReports, REPORT_LIMIT, readJUnit, readJUnitFile } from "../../src/runners/junit";
import { countCases } from "../../src/runners/results";
import { scratchFolder } from "../support/repo";

const suite = (cases) => `<testsuite name="s" tests="99" failures="0">${cases}</testsuite>`;
const outcomes = (xml) => readJUnit(xml).map(({ outcome, flaky }) => (flaky ? "flaky" : outcome));

test.each([
  ["a failure under a header that counts none", '<testcase name="t"><failure/></testcase>', "failed"],
  ["an error", '<testcase name="t"><error message="boom"/></testcase>', "failed"],
  [
    "pytest's collection error",
    '<testcase classname="" name="m"><error message="collection failure"/></testcase>',
    "load_error",
  ],
  ["pytest's xfail", '<testcase name="t"><skipped type="pytest.xfail"/></testcase>', "skipped"],
  ["node's failing todo", '<testcase name="t"><skipped type="todo"/><failure/></testcase>', "skipped"],
  ["Surefire's pass on retry", '<testcase name="t"><flakyFailure/></testcase>', "flaky"],
  ["Surefire's failed retries", '<testcase name="t"><failure/><rerunFailure/><rerunFailure/></testcase>', "failed"],
  ["googletest's disabled test", '<testcase name="t" status="notrun"/>', "skipped"],
  ["an error of the suite itself", "<error>no database</error>", "load_error"],
  [
    "output that only looks like a failure",
    "<testcase name='t'><system-out><![CDATA[<!DOCTYPE html><failure/>]]></system-out></testcase>",
    "passed",
  ],
])("%s", (_, cases, outcome) => expect(outcomes(suite(cases))).toEqual([outcome]));

test("finds cases at any depth, with their suites and file", () => {
  const xml =
    '<testsuites><testcase name="top"/><testsuite name="a" file="a.ts"><testsuite name="b"><testcase name="x &amp; y"/></testsuite></testsuite></testsuites>';
  expect(readJUnit(xml)).toMatchObject([
    { name: "top", suites: [], file: null },
    { name: "x & y", suites: ["a", "b"], file: "a.ts" },
  ]);
});

test("reads a file with a byte order mark, CRLF and terminal colours", () => {
  const path = join(scratchFolder(), "r.xml");
  writeFileSync(
    path,
    `\uFEFF\r\n<?xml version="1.0"?>\r\n${suite('<testcase name="é"><failure message="a&#27;b">\x1b\0c</failure></testcase>')}`,
  );
  expect(readJUnitFile(path)).toMatchObject([{ name: "é", message: "ab\nc" }]);
});

test.each([
  ["", "it is empty"],
  ['<testsuite><testcase name="t"/>', "cut off"],
  ["<coverage/>", "expected <testsuites>"],
  ['<!DOCTYPE a [<!ENTITY b "c">]><testsuite/>', "DOCTYPE"],
  ['<!-- <testsuite --><!DOCTYPE a [<!ENTITY b "c">]><testsuite/>', "DOCTYPE"],
  ["<testsuite>".repeat(100_000) + "</testsuite>".repeat(100_000), "malformed"],
])("refuses bad input %#", (xml, cause) => expect(() => readJUnit(xml)).toThrow(cause));

test("refuses a file over the limit", () => {
  const path = join(scratchFolder(), "big.xml");
  writeFileSync(path, "");
  truncateSync(path, REPORT_LIMIT.maxBytes + 1);
  expect(() => readJUnitFile(path)).toThrow("over the limit of 128 MiB");
});

test("the worst duplicate wins, and namesakes that pass in one report stay apart", () => {
  const named = (name, child = "") => `<testcase classname="c" name="${name}">${child}</testcase>`;
  const one = named("a") + named("b", "<skipped/>") + named("twin") + named("twin");
  const two = named("a", "<failure/>") + named("a", "<error/>") + named("b") + named("twin");
  expect(countCases(mergeReports([one, two].map((cases) => readJUnit(suite(cases)))))).toEqual({
    passed: 3,
    failed: 1,
    skipped: 0,
  });
});

const CHILDREN = { passed: "", failed: "<failure/>", skipped: "<skipped/>" };
const reportOf = (cases) =>
  suite(
    cases.map(([name, outcome]) => `<testcase name="${Bun.escapeHTML(name)}">${CHILDREN[outcome]}</testcase>`).join(""),
  );
const anyCases = fc.array(fc.tuple(fc.string({ unit: "grapheme" }), fc.constantFrom(...Object.keys(CHILDREN))));

test("any names and outcomes are read back", () => {
  fc.assert(
    fc.property(anyCases, (cases) => {
      expect(readJUnit(reportOf(cases)).map(({ name, outcome }) => [name, outcome])).toEqual(cases);
    }),
    { seed: 1 },
  );
});

test("a report that is cut anywhere is refused", () => {
  fc.assert(
    fc.property(anyCases, fc.nat(), (cases, at) => {
      const xml = reportOf(cases);
      expect(() => readJUnit(xml.slice(0, at % xml.length))).toThrow(ShipmoorError);
    }),
    { seed: 1 },
  );
});
