// Which tests an edit to their helpers, fixtures, constants or hooks may reach. Only those are worth tracing.

import type { Change, FileChange } from "../../change/change";
import { memo } from "../../core/memo";
import { folderOf, inFolder, isWithin, nameOf } from "../../core/paths";
import { type Step, type Test, testId } from "../../languages/code";
import { applyEdits } from "../../languages/edits";
import type { Facts, FunctionFact, Span } from "../../languages/facts";
import { type Project, projectOf } from "../../languages/project";
import { contains } from "../../languages/spans";
import { isTestCode, mayHoldTests } from "../../languages/test-code";
import { allSteps, valuesOf } from "../../languages/walk";
import { sourceOf } from "./test-text";
import { definitionsOf } from "./trace/definitions";
import { wordsIn } from "./words";

/** A hook on every edit cannot afford to read a whole large suite. */
const MOST_FILES = 200;

export interface Reach {
  /** The untouched test files that may be reached. */
  files: string[];
  reaches(base: Test, head: Test): boolean;
}

const HOOK = /^(async)?(set_?up|tear_?down|before|after)|^(init|TestMain|pytestmark|__test__)$/i;

/** The second is what is left of `export const helper = () => {}` without its function. */
const IMPORT_OR_EMPTY_DECLARATION = /^((from \S+ )?import .*|(export )?(const \w+ = )?;?)\n/gm;

function sourceWithout(project: Project, path: string | null, holes: (facts: Facts) => Span[]): string {
  const facts = path && project.facts(path);
  const edits = facts ? holes(facts).map(({ start, end }) => ({ start, end, text: "" })) : [];
  return applyEdits(facts ? facts.source : "", edits).replace(/\n[\s;]*/g, "\n");
}

const spansOf = (parts: readonly { span: Span }[]): Span[] => parts.map(({ span }) => span);

/** The source of a file, less its tests. */
export const supportText = (project: Project, path: string | null): string =>
  sourceWithout(project, path, (facts) => spansOf(project.tests(facts.path)));

/** What acts on a file's tests without their naming it: all but the tests, one-line imports and plain helpers. */
function frameText(project: Project, path: string): string {
  const isPlain = ({ name, parent, decorators }: FunctionFact) =>
    name !== "" && parent === null && !decorators.some((each) => /^(Before|After)/.test(each));
  const holes = ({ functions, comments }: Facts) =>
    spansOf([...project.tests(path), ...functions.filter(isPlain), ...comments]);
  return sourceWithout(project, path, holes).replace(IMPORT_OR_EMPTY_DECLARATION, "");
}

/** The named things that a file defines for its tests, each with its source. */
function supportIn(project: Project, path: string | null): { name: string; text: string }[] {
  const facts = path && project.facts(path);
  if (!facts) return [];
  const tests = project.tests(path);
  const isSupport = ({ span, testOnly }: { span: Span; testOnly?: boolean }) =>
    (testOnly || isTestCode(path)) && !tests.some((test) => contains(test.span, span) || contains(span, test.span));
  const parts = [...facts.functions, ...facts.declarations].filter((part) => part.name && isSupport(part));
  return [
    ...parts.map(({ name, span }) => ({ name, text: facts.source.slice(span.start, span.end) })),
    ...facts.imports.flatMap(({ names, specifier }) =>
      names.flatMap(({ local }) => (local ? { name: local, text: specifier } : [])),
    ),
  ];
}

function editedNames(base: Project, head: Project, { basePath, path }: FileChange): string[] {
  const [before, after] = [supportIn(base, basePath), supportIn(head, path)].map(
    (parts) => new Set(parts.map(({ name, text }) => `${name}\0${text}`)),
  ) as [Set<string>, Set<string>];
  return [...before.symmetricDifference(after)].map((part) => part.split("\0", 1)[0] as string);
}

const mentions = (text: string, names: ReadonlySet<string>): boolean => wordsIn(text).some((word) => names.has(word));

/** With the names of the helpers that use them, and so on. */
function withUsers(project: Project, paths: readonly string[], edited: Iterable<string>): Set<string> {
  const names = new Set(edited);
  const parts = paths.flatMap((path) => supportIn(project, path));
  for (let size = 0; size < names.size; ) {
    size = names.size;
    for (const { name, text } of parts) if (!names.has(name) && mentions(text, names)) names.add(name);
  }
  return names;
}

const spell = (steps: readonly Step[]): string =>
  [...allSteps(steps)].flatMap((step) => [step.kind, ...valuesOf(step).map(({ text }) => text)]).join(" ");

/** The hooks, patches and automatic fixtures of a test, which are the same for its whole group. */
const setupsIn = memo((project: Project) => {
  const [definitions, known] = [definitionsOf(project), new Map<string, string>()];
  return (test: Test): string => {
    const group = testId(test.path, test.groups);
    if (!known.has(group)) {
      const fixtures = definitions.automaticFixtures(test.path).map(({ fn }) => fn.name);
      known.set(group, [...fixtures, spell([...test.setup(), ...definitions.patches(test.path)])].join(" "));
    }
    return known.get(group) as string;
  };
});

/** What a test is given from outside its own text: marks, rows, hooks and the constants of its groups. */
function surroundingsOf(project: Project, test: Test): string {
  const given = [
    ...test.tables().map(({ rows }) => rows.text),
    ...test.skips.map(({ kind, condition }) => `${kind} ${condition?.text}`),
    ...test.labels,
    setupsIn(project)(test),
  ];
  // The set grows while it is walked, since one constant may name another.
  const words = new Set(wordsIn(`${sourceOf(project, test)} ${given.join(" ")}`));
  for (const word of words) {
    const text = definitionsOf(project).around(test, word)?.value.text;
    if (text === undefined) continue;
    given.push(text);
    for (const inner of wordsIn(text)) words.add(inner);
  }
  return given.join(" ");
}

async function usersOf(head: Project, { path, status }: FileChange, names: ReadonlySet<string>): Promise<string[]> {
  const { snapshot } = head;
  const folder = folderOf(path);
  if (path.endsWith("_test.go")) return [...(snapshot.children(folder) ?? [])].map((name) => inFolder(folder, name));
  if (head.tests(path).length > 0 || !isTestCode(path)) return [];
  // Only what names a new file can reach it, and its own names may be as common as `Path`.
  const stem = nameOf(path).split(".", 1)[0] as string;
  if (nameOf(path) !== "conftest.py") return snapshot.search(status === "added" ? [stem] : [...names]);
  const isAutomatic = definitionsOf(head)
    .automaticFixtures(path)
    .some(({ fn }) => names.has(fn.name));
  const candidates = isAutomatic ? [...snapshot.entries().keys()] : await snapshot.search([...names]);
  return candidates.filter((each) => each.endsWith(".py") && isWithin(folder, each));
}

export async function reachOf(change: Change): Promise<Reach> {
  const [base, head] = [projectOf(change.base), projectOf(change.head)];
  const edited = change.files.filter(
    ({ basePath, path }) => mayHoldTests(path) && supportText(base, basePath) !== supportText(head, path),
  );
  const paths = edited.map(({ path }) => path);
  const own = new Map(edited.map((file) => [file.path, withUsers(head, [file.path], editedNames(base, head, file))]));
  const touched = new Set(change.files.map(({ path }) => path));

  const shared = new Set<string>();
  const users = new Set<string>();
  for (const file of edited) {
    const names = own.get(file.path) as Set<string>;
    const found = names.size === 0 ? [] : (await usersOf(head, file, names)).filter(mayHoldTests);
    for (const name of found.length > 0 ? names : []) shared.add(name);
    for (const user of found) users.add(user);
  }
  const files = [...users].filter((path) => !touched.has(path)).slice(0, MOST_FILES);
  await head.load(files);
  const names = withUsers(head, [...users].filter((path) => touched.has(path)).concat(files), shared);

  const namesIn = memo((path: string) => names.union(own.get(path) ?? new Set<string>()));
  const isFrameEdited = memo((path: string) => {
    const frame = frameText(head, path);
    return (
      frame !== frameText(base, path) ||
      mentions(frame, namesIn(path)) ||
      [...namesIn(path)].some((name) => HOOK.test(name)) ||
      definitionsOf(head)
        .automaticFixtures(path)
        .some(({ fn }) => namesIn(path).has(fn.name))
    );
  });

  function reaches(old: Test, test: Test): boolean {
    if (!users.has(test.path) && !paths.includes(test.path)) return false;
    if (mentions(sourceOf(head, test), namesIn(test.path))) return true;
    if (!isFrameEdited(test.path)) return false;
    const around = surroundingsOf(head, test);
    return mentions(around, namesIn(test.path)) || around !== surroundingsOf(base, old);
  }
  return { files, reaches };
}

/** Something that acts on all of a file's tests has changed, beyond the lines that open and close its groups. */
export function isReframed(base: Project, head: Project, { basePath, path }: FileChange): boolean {
  const isStructure = (line: string) => /^(describe\(|suite\(|context\(|class |use |\W*$)/.test(line);
  const linesOf = (project: Project, file: string) =>
    frameText(project, file)
      .split("\n")
      .filter((line) => !isStructure(line))
      .join();
  return basePath !== null && linesOf(base, basePath) !== linesOf(head, path);
}
