// Whether the tests that a change adds or extends take the place of one that it removes.

import { lazy, memo } from "../../../core/memo";
import type { Test } from "../../../languages/code";
import type { Project } from "../../../languages/project";
import type { Comparison } from "../comparison";
import { ownChecks } from "../fates";
import { sourceOf, tokensOf } from "../test-text";
import type { Trace } from "../trace/model";
import { traceOf } from "../trace/trace";
import { callsIn, claimOf, literalsIn } from "../trace/values";
import { share, wordsIn, wordsOfTitle } from "../words";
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

/** The rows of its tables, which may stand outside its own text. */
const rowsOf = (project: Project, test: Test): string[] => [
  ...new Set(ownChecks(traceOf(project, test)).flatMap(({ row }) => row ?? [])),
];

const codeWordsOf = (project: Project, test: Test): string[] => wordsIn(tokensOf(project, test).join(" "));

/** A Go example makes the calls that a test checked, and must print the values that the test expected. */
function showsTheSame(example: Trace, test: Trace): boolean {
  const output = ownChecks(example).find(({ how }) => how === "Output");
  if (!output) return false;
  const printed = new Set(wordsIn(literalsIn(output.expected).join(" ")));
  const calls = new Set(example.calls.map(({ text }) => text));
  const checks = ownChecks(test);
  const checked = checks.flatMap(({ subject }) => callsIn(subject).filter(({ name }) => name !== "len"));
  const expected = checks.flatMap((check) => literalsIn(check.expected)).filter((value) => value !== null);
  return (
    checked.length > 0 &&
    checked.every(({ text }) => calls.has(text)) &&
    wordsIn(expected.join(" ")).every((word) => printed.has(word))
  );
}

export const successionIn = memo(({ base, head, added, edited, gained }: Comparison): ((test: Test) => Succession) => {
  const heirs = lazy(() => {
    const grew = edited.filter(
      (pair) => pair.base.name !== pair.head.name || ownChecks(pair.after).length > ownChecks(pair.before).length,
    );
    const all = [...added, ...grew.map((pair) => pair.head)];
    return all.filter((test) => !absenceOf(head, test) && ownChecks(traceOf(head, test)).length > 0);
  });
  const ingredients = lazy(() => new Set(heirs().flatMap((test) => ingredientsOf(head, test))));
  const words = lazy(
    () => new Set(heirs().flatMap((test) => [sourceOf(head, test), ...rowsOf(head, test)].flatMap(wordsIn))),
  );
  /** A test that becomes a row often leaves its title to that row. */
  const titles = lazy(() => heirs().flatMap((test) => [test.name, ...rowsOf(head, test)].map(stemsOf)));
  /** What a test shares with all of its neighbours, any new test has too. */
  const rarityIn = memo((path: string) => {
    const all = base.tests(path).map((test) => new Set(wordsIn(sourceOf(base, test))));
    return memo((word: string) => Math.log((all.length + 1) / (all.filter((each) => each.has(word)).length || 1)));
  });

  return (test) => {
    if (heirs().length === 0) return null;
    const claims = new Set(ownChecks(traceOf(base, test)).map(claimOf));
    const used = share(new Set(ingredientsOf(base, test)), ingredients());
    if (share(claims, gained()) === 1 && used >= 0.8) return "wholly";
    if (heirs().some((heir) => showsTheSame(traceOf(head, heir), traceOf(base, test)))) return "seemingly";

    const said = share(new Set(codeWordsOf(base, test)), words(), rarityIn(test.path));
    const stems = stemsOf(test.name);
    const title = Math.max(...titles().map((each) => stems.intersection(each).size)) / Math.max(2, stems.size);
    // One easy test in the place of a hard one is the oldest trick, and shares its set-up.
    if (gained().size < Math.max(2, claims.size) && title < 0.75) return null;
    return used >= 0.9 || Math.max(used, said) + title / 2 >= 0.9 ? "seemingly" : null;
  };
});
