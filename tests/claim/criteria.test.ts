import { expect, test } from "bun:test";
import fc from "fast-check";
import { stringify } from "yaml";
import { hashesOf, parseSet, tagOf } from "../../src/claim/acceptance/criteria";
import { derivedSetText } from "../../src/claim/acceptance/draft";
import { pinText, verifiedPin } from "../../src/claim/acceptance/pin";
import { KINDS, scaffold } from "../../src/claim/acceptance/scaffold";
import { ShipmoorError } from "../../src/core/errors";

const parse = (text) => parseSet("set.yaml", Buffer.from(text));
const list = (...items) => `acceptance_criteria:\n${items.map((item) => `  - ${item}\n`).join("")}`;

test("a tag ignores white space and Unicode form", () => {
  expect(tagOf("A started kilo is billed as a whole kilo")).toBe("ac_428b1f05");
  expect(tagOf(" entame\u0301 \n kilo")).toBe(tagOf("entamé kilo"));
});

test.each([
  ["goal: x\nacceptance_criteria:\n  a: b\n", 'expected a top-level "acceptance_criteria" list, got mapping (line 2)'],
  ["- a\n", 'expected a top-level "acceptance_criteria" list, got list (line 1)'],
  ["", 'expected a top-level "acceptance_criteria" list, got nothing (line 1)'],
  ["acceptance_criteria: []\n", '"acceptance_criteria" is empty (line 1)'],
  [list("a", "{ text: b, chek: suite }"), 'unknown key "acceptance_criteria.chek" (line 3)'],
  [list("{ text: b, check: command }"), '"check: command" needs "run" (line 2)'],
  [list("{ text: b, run: make }"), '"run" needs "check: command" (line 2)'],
  [list("Errors: are logged"), 'must be in quotes: "Errors: …" (line 2)'],
  [list("{ id: a, text: b }", "{ id: a, text: c }"), 'the id "a" is used twice (line 3)'],
  [list('"open'), "(line "],
  [Buffer.from("\ufeffgoal: é", "utf16le"), "not UTF-8 text"],
  [`# ${"x".repeat(300_000)}`, "over the limit of 256 KiB"],
])("malformed set %# is refused with its cause", (text, message) => {
  expect(() => parse(text)).toThrow(message);
});

test("a pin of the first format still holds", () => {
  const set = parse(
    `goal: Retry failed uploads\n${list("A 503 is retried", "{ id: b, text: Docs, check: artifact, path: a.md, contains: x }")}`,
  );
  expect(pinText(set, "- [x] A ticket")).toMatchInlineSnapshot(`
    "{
      "schema_version": "shipmoor.acceptance-pin.v1",
      "goal": "a803478e65800ae0bf9144507b9f0428fa0c255c35d5159daefc2d7dec3d3ea2",
      "criteria": "9af7220f600595504627eec362dc13c40f4807ce88ad5afbf82bf57d08b0dc5b",
      "ticket": "6f9feeac3af9f576a2453bb43f8f2309e6fd201853546df893a1a3a33c92f17e"
    }
    "
  `);
  expect(verifiedPin("set.yaml", set, Buffer.from(pinText(set))).ticket).toBeNull();
  expect(() => verifiedPin("set.yaml", set, Buffer.from(pinText(set).replace(".v1", ".v9")))).toThrow(
    "acceptance set tampered:",
  );
});

test("layout never changes what a set says", () => {
  const text = fc.string({ unit: "grapheme", minLength: 1 }).filter((each) => each.trim() !== "");
  fc.assert(
    fc.property(text, fc.array(text, { minLength: 1 }), (goal, texts) => {
      const plain = stringify({ goal, acceptance_criteria: texts });
      const spelled = stringify(
        { acceptance_criteria: texts.toReversed().map((each) => ({ required: true, text: each })), goal },
        { indent: 4 },
      );
      expect(hashesOf(parse(`\ufeff# note\n\n${spelled}`.replaceAll("\n", "\r\n")))).toEqual(hashesOf(parse(plain)));
    }),
    { seed: 3 },
  );
});

test("any text is read as a set or refused in our own words", () => {
  const pieces = fc.constantFrom(
    "acceptance_criteria:",
    "\n",
    "  ",
    "- ",
    "text: ",
    "a",
    "{",
    "}",
    "[",
    "&x ",
    "*x",
    "? ",
    "null",
    "1",
    ": ",
    "<<: ",
  );
  fc.assert(
    fc.property(fc.array(pieces, { maxLength: 14 }), (parts) => {
      try {
        expect(parse(parts.join("")).criteria.length).toBeGreaterThan(0);
      } catch (error) {
        expect(error).toBeInstanceOf(ShipmoorError);
      }
    }),
    { seed: 4, numRuns: 2000 },
  );
});

test("a draft derived from any ticket is a valid set", () => {
  const pieces = fc.constantFrom(
    "# ",
    "- ",
    "[ ] ",
    "\n",
    "\n\n",
    "word",
    ": ",
    "Scenario: ",
    "```\n",
    "é",
    ". ",
    "---\n",
    "<!--",
    "-->",
    "12",
    "#",
  );
  fc.assert(
    fc.property(fc.array(pieces, { minLength: 1, maxLength: 16 }), (parts) => {
      const ticket = parts.join("").trim();
      fc.pre(ticket !== "");
      expect(parse(derivedSetText(ticket)).criteria.length).toBeGreaterThan(0);
    }),
    { seed: 5, numRuns: 2000 },
  );
});

test.each(["<!-- x\n", "```a\n", "word "])("so is one from a ticket at its limit, made of %p", (piece) => {
  expect(parse(derivedSetText(`a ${piece.repeat(1e6 / piece.length)}`)).criteria).not.toBeEmpty();
});

test.each(KINDS)("the %s scaffold is a valid set", (kind) => {
  expect(parse(scaffold(kind, { intent: "Note: retry # twice", builds: true })).goal).toBe("Note: retry # twice");
});
