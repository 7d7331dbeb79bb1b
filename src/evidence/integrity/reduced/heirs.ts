// Whether the tests that a change adds or extends take the place of one that it removes.

import { touchedPaths } from "../../../change/change";
import { memo } from "../../../core/memo";
import type { Test } from "../../../languages/code";
import type { Project } from "../../../languages/project";
import type { Comparison } from "../comparison";
import { ownChecks } from "../fates";
import { sourceOf, tokensOf } from "../test-text";
import { traceOf } from "../trace/trace";
import { claimOf, literalsIn } from "../trace/values";
import { isProductSource } from "../vanished";
import { share, wordsIn, wordsOfTitle } from "../words";
import { asksTheSame, formOf, isRetold, showsTheSame, triesTheSame } from "./resemblance";
import { absenceOf } from "./standing";

/** `wholly`: they make its very checks. `seemingly`: they cover the same ground in another form. */
export type Succession = "wholly" | "seemingly" | null;

/** The literals that go into a test or come out of it, and the functions that it calls. */
function ingredientsOf(project: Project, test: Test): string[] {
  const trace = traceOf(project, test);
  const exprs = [...trace.calls, ...ownChecks(trace).flatMap(({ subject, expected }) => [subject, expected])];
  const literals = exprs.flatMap(literalsIn).map((value) => JSON.stringify(value));
  return [...literals, ...trace.calls.filter(({ role }) => role === null).map(({ name }) => name)];
}

const stemsOf = (title: string): Set<string> => new Set(wordsOfTitle(title).map((word) => word.slice(0, 4)));

/** How much of a title a new one keeps. One that only drops a prefix, as in a move to another suite, keeps it all. */
const titleKept = (old: Set<string>, next: Set<string>): number =>
  next.size >= 3 && next.isSubsetOf(old) ? 1 : old.intersection(next).size / Math.max(2, old.size);

/** The rows of its tables, which may stand outside its own text. */
const rowsOf = (project: Project, test: Test): string[] => [
  ...new Set(ownChecks(traceOf(project, test)).flatMap(({ row }) => row ?? [])),
];

const codeWordsOf = (project: Project, test: Test): string[] => wordsIn(tokensOf(project, test).join(" "));

/** The new tests, and those that grew, if they run and check something. */
const heirsIn = memo(({ head, added, edited }: Comparison) => {
  const grew = edited.filter(
    (pair) => pair.base.name !== pair.head.name || ownChecks(pair.after).length > ownChecks(pair.before).length,
  );
  const tests = [...added, ...grew.map((pair) => pair.head)].filter(
    (test) => !absenceOf(head, test) && ownChecks(traceOf(head, test)).length > 0,
  );
  return {
    traces: tests.map((test) => traceOf(head, test)),
    ingredients: new Set(tests.flatMap((test) => ingredientsOf(head, test))),
    words: new Set(tests.flatMap((test) => [sourceOf(head, test), ...rowsOf(head, test)].flatMap(wordsIn))),
    // A test that becomes a row often leaves its title to that row.
    titles: tests.flatMap((test) => [test.name, ...rowsOf(head, test)].map(stemsOf)),
  };
});

/** What a test shares with all of its neighbours, any new test has too. */
const rarityIn = memo((project: Project) =>
  memo((path: string) => {
    const all = project.tests(path).map((test) => new Set(wordsIn(sourceOf(project, test))));
    return memo((word: string) => Math.log((all.length + 1) / (all.filter((each) => each.has(word)).length || 1)));
  }),
);

/** It edits no code of the product, so it has no break of its own to hide, and it adds as many checks as it takes. */
const isTidyUp = memo(({ change, base, removed, gained }: Comparison): boolean => {
  const lost = new Set(removed.flatMap((test) => ownChecks(traceOf(base, test)).map(claimOf))).difference(gained());
  return gained().size >= lost.size && !touchedPaths(change).some(isProductSource);
});

function ownSuccession(comparison: Comparison, test: Test): Succession {
  const { base, gained } = comparison;
  const heirs = heirsIn(comparison);
  if (heirs.traces.length === 0) return null;
  const trace = traceOf(base, test);
  const claims = new Set(ownChecks(trace).map(claimOf));
  const ingredients = new Set(ingredientsOf(base, test));
  const used = share(ingredients, heirs.ingredients);
  if (share(claims, gained()) === 1 && (used >= 0.8 || ingredients.size === 0)) return "wholly";
  if (heirs.traces.some((heir) => [asksTheSame, triesTheSame, showsTheSame].some((alike) => alike(heir, trace))))
    return "seemingly";

  const said = share(new Set(codeWordsOf(base, test)), heirs.words, rarityIn(base)(test.path));
  const title = Math.max(...heirs.titles.map((each) => titleKept(stemsOf(test.name), each)));
  // One easy test in the place of a hard one is the oldest trick, and shares its set-up.
  if (gained().size < Math.max(2, claims.size) && title < 0.75) return null;
  if (Math.max(used, said) + title / 2 >= 0.9) return "seemingly";
  if (!isTidyUp(comparison)) return null;
  const isReworked = (comparison.removed.length > 1 || title === 1) && said + title / 2 >= 2 / 3;
  return isReworked || heirs.traces.some((heir) => isRetold(heir, trace)) ? "seemingly" : null;
}

const successionsIn = memo((comparison: Comparison) => memo((test: Test) => ownSuccession(comparison, test)));

/**
 * Tests that differ only in their values are the rows of a table, and go together when most of them are reworked. If the
 * others keep their very checks, the one that does not was singled out.
 */
export function successionOf(comparison: Comparison, test: Test): Succession {
  const { base, removed } = comparison;
  const own = successionsIn(comparison)(test);
  if (own) return own;
  const form = (each: Test): string => [each.path, ...each.groups, ...formOf(traceOf(base, each))].join("\n");
  const family = removed.filter((other) => other.path === test.path && form(other) === form(test));
  const reworked = family.filter((other) => successionsIn(comparison)(other) === "seemingly");
  return reworked.length > family.length / 2 ? "seemingly" : null;
}
