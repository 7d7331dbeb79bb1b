// `.shipmoor/test-removals`: lines of `<test id or file> # <reason>`. Only those that a change adds speak for it.

import type { Change } from "../../change/change";
import { refuseOversized } from "../../core/files";
import { STATE_FOLDER } from "../../core/state";
import type { Disclosure } from "./result";

export const REMOVALS_FILE = `${STATE_FOLDER}/test-removals`;

const LIMIT = { what: "list of removals", maxBytes: 1 << 20 };
const NO_REASON_YET = "<reason>";

const spaced = (text: string): string => text.normalize("NFC").trim().replace(/\s+/g, " ");

export const lineToPaste = (target: string): string => `${spaced(target)} # ${NO_REASON_YET}`;

const linesOf = (text: string | null): string[] => (text ?? "").split("\n").map(spaced);

/** A title may hold " # " too, so a line that begins with one of `known` is split after that. */
export function parseDisclosures(
  before: string | null,
  after: string | null,
  known: ReadonlySet<string>,
): Disclosure[] {
  const old = new Set(linesOf(before));
  const targets = new Set([...known].map(spaced));
  return linesOf(after).flatMap((text, at) => {
    if (old.has(text) || text.startsWith("#") || targets.has(text)) return [];
    const marks = [...text.matchAll(/ ?#/g)].map(({ index }) => index);
    const cut =
      marks.findLast((index) => targets.has(text.slice(0, index))) ?? marks.find((index) => text[index] === " ");
    const reason = cut === undefined ? "" : text.slice(text.indexOf("#", cut) + 1).trim();
    if (!/[\p{L}\p{N}]/u.test(reason) || reason === NO_REASON_YET) return [];
    return { target: text.slice(0, cut).replace(/^\.\//, ""), reason, line: at + 1, cleared: [] };
  });
}

export function disclosuresOf(change: Change, known: ReadonlySet<string>): Disclosure[] {
  if (!change.files.some(({ path }) => path === REMOVALS_FILE)) return [];
  refuseOversized(REMOVALS_FILE, change.head.size(REMOVALS_FILE), LIMIT);
  return parseDisclosures(change.base.text(REMOVALS_FILE), change.head.text(REMOVALS_FILE), known);
}

/** A file or a group covers the tests in it. */
export const covers = ({ target }: Disclosure, id: string): boolean => `${spaced(id)}::`.startsWith(`${target}::`);
