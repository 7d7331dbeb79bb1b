import type { Entry, Snapshot } from "../change/snapshot";
import { memo } from "../core/memo";
import { isWithin } from "../core/paths";
import { pathOfTest, type Test } from "../languages/code";
import type { Project } from "../languages/project";
import { languageIdOf } from "../languages/registry";
import { mayHoldTests } from "../languages/test-code";
import { type Criterion, TAG } from "./acceptance/criteria";

export interface Binding {
  test: Test;
  /** Narrows it to some rows or subtests: the one of this name, or those whose name holds this tag. */
  row: { name: string } | { tag: string } | null;
  /** Nobody chose it: it only stands in a listed file or folder. */
  swept?: boolean;
}

export interface Bound {
  bindings: Binding[];
  /** Entries of `tests:` that name no test. */
  unknown: string[];
  /** Some test carries the tag. */
  tagged: boolean;
}

const testSources = memo((snapshot: Snapshot): string[] =>
  [...snapshot.entries().keys()].filter((path) => mayHoldTests(path) && languageIdOf(path)),
);

/** By entry, so that a file which the base and the head share is read once. */
const tagsIn = new WeakMap<Entry, string[]>();

async function filesWithTags(snapshot: Snapshot, tags: readonly string[]): Promise<string[]> {
  const paths = tags.length > 0 ? testSources(snapshot) : [];
  await snapshot.preload(paths);
  return paths.filter((path) => {
    const entry = snapshot.entry(path) as Entry;
    if (!tagsIn.has(entry)) tagsIn.set(entry, `${path}\n${snapshot.text(path)}`.match(TAG) ?? []);
    return tagsIn.get(entry)?.some((tag) => tags.includes(tag));
  });
}

/** Finds the tests of each criterion in one snapshot. */
export async function bindAll(project: Project, criteria: readonly Criterion[]): Promise<Map<Criterion, Bound>> {
  const wanted = criteria.filter(({ check }) => check === "test" || check === "preserved");
  const tags = wanted.map(({ tag }) => tag);
  const files = await filesWithTags(project.snapshot, tags);
  await project.load(files);
  const candidates = files.flatMap((path) => runnable(project, path));

  return new Map(
    wanted.map((criterion) => {
      const byTag = candidates.flatMap((test) => tagBinding(project, test, criterion.tag));
      const listed = criterion.tests.map((entry) => ({ entry, found: listedBindings(project, entry) }));
      const all = [...listed.flatMap(({ found }) => found), ...byTag];
      const alike = Map.groupBy(all, ({ test, row }) => JSON.stringify([test.id, row]));
      const bindings = [...alike.values()].map((same) => same.find(({ swept }) => !swept) ?? (same[0] as Binding));
      const unknown = listed.filter(({ found }) => found.length === 0).map(({ entry }) => entry);
      return [criterion, { bindings, unknown, tagged: byTag.length > 0 }];
    }),
  );
}

// A shadowed test shares its id with the one that runs. Config may collect any other, so the runner gets to say.
const runnable = (project: Project, path: string): Test[] =>
  project.tests(path).filter(({ uncollected }) => uncollected !== "shadowed");

function tagBinding(project: Project, test: Test, tag: string): Binding[] {
  if (test.id.includes(tag)) return [{ test, row: null }];
  // In the test's code, and not in a comment or docstring, the tag may name a row. The runner's report settles it.
  const text = project.facts(test.path)?.source.slice(test.span.start, test.span.end);
  const inCode =
    text?.includes(tag) &&
    project
      .code(test.path)
      ?.tokens(test.span)
      .some((token) => token.includes(tag));
  return inCode ? [{ test, row: { tag } }] : [];
}

/** An entry names a folder, a file, a group, a test, or one row of a test. */
function listedBindings(project: Project, typed: string): Binding[] {
  const entry = typed.replace(/^\.\//, "").normalize("NFC");
  const place = pathOfTest(entry).replace(/\/$/, "");
  const files = testSources(project.snapshot).filter((path) => isWithin(place, path.normalize("NFC")));
  const tests = files.flatMap((path) => runnable(project, path));
  if (!entry.includes("::")) {
    return tests.filter(({ uncollected }) => uncollected === null).map((test) => ({ test, row: null, swept: true }));
  }
  const idOf = (test: Test): string => test.id.normalize("NFC");
  for (const spelling of [entry, entry.replaceAll(" > ", "::")]) {
    const whole = tests.filter((test) => idOf(test) === spelling || idOf(test).startsWith(`${spelling}::`));
    if (whole.length > 0) return whole.map((test) => ({ test, row: null }));
  }
  return tests.flatMap((test) => {
    const [, bracketed, subtest] =
      (entry.startsWith(idOf(test)) && /^(?:\[(.+)\]|\/(.+))$/.exec(entry.slice(idOf(test).length))) || [];
    const name = bracketed ?? subtest?.replaceAll(" ", "_");
    return name ? { test, row: { name } } : [];
  });
}
