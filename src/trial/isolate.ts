// Cuts from test code all that the chosen tests do not use, so that a neighbour that cannot load does not stop them.

import { isWithin, nameOf } from "../core/paths";
import type { Code, Removable } from "../languages/code";
import type { Facts } from "../languages/facts";
import type { Project } from "../languages/project";
import { isTestCode } from "../languages/test-code";
import type { RunnerCommand } from "../runners/detect";
import type { Runner, Wanted } from "../runners/runner";

interface File {
  facts: Facts;
  code: Code;
  references: ReturnType<Code["references"]>;
  /** Nothing that stays is known to use these. */
  unused: Removable[];
}

function helpersOf(project: Project, { path, imports }: Facts): string[] {
  const found = imports.map((imported) => project.resolve(path, imported));
  return found
    .flatMap((one) => (one.status === "found" && one.origin === "project" ? one.paths : []))
    .filter(isTestCode);
}

function filesAround(project: Project, tests: readonly Wanted[], runner: Runner): File[] {
  const paths = new Set(tests.flatMap(({ path }) => [path, ...(runner.companionsOf?.(project.snapshot, path) ?? [])]));
  const files: File[] = [];
  for (const path of paths) {
    const [facts, code] = [project.facts(path), project.code(path)];
    if (!facts || !code) continue;
    // Another Go package's exports are reached in ways that `references` does not list.
    if (facts.language !== "go") for (const helper of helpersOf(project, facts)) paths.add(helper);
    const isChosen = ({ kind, name }: Removable): boolean =>
      tests.some(({ id }) => (kind === "test" ? id === name : id.startsWith(`${path}::${name}::`)));
    const unused = code.removables().filter((part) => !isChosen(part));
    files.push({ facts, code, references: code.references(), unused });
  }
  return files;
}

/** The names that a file's remaining code uses: its own, and those that it takes from other files. */
function usesOf({ facts, references, unused }: File): { own: Set<string>; imported: string[] } {
  const stays = (at: number): boolean => !unused.some(({ span }) => span.start <= at && at < span.end);
  const own = new Set(references.filter(({ at }) => stays(at)).map(({ name }) => name));
  const isCut = (local: string | null, line: number): boolean =>
    unused.some(({ kind, name, span }) =>
      local === null
        ? kind !== "import" && span.line <= line && line <= span.endLine
        : kind === "import" && name === local,
    );
  const imported = facts.imports.flatMap(({ names }) => names.filter(({ local, line }) => !isCut(local, line)));
  return { own, imported: imported.flatMap(({ name }) => name.split(".")) };
}

/** Takes out of `unused` whatever the chosen tests reach, however indirectly. */
function keepWhatIsUsed(files: File[]): Set<string> {
  for (;;) {
    const uses = files.map(usesOf);
    const imported = new Set(uses.flatMap((use) => use.imported));
    const anywhere = new Set([...imported, ...uses.flatMap((use) => [...use.own])]);
    const before = files.flatMap(({ unused }) => unused).length;
    for (const [at, file] of files.entries()) {
      const sharesImports = nameOf(file.facts.path) === "conftest.py" || file.facts.language === "rust";
      const isUsed = ({ kind, name }: Removable): boolean =>
        kind === "import" && !sharesImports
          ? uses[at]?.own.has(name) === true || imported.has(name)
          : anywhere.has(name);
      file.unused = file.unused.filter((part) => !isUsed(part));
    }
    if (files.flatMap(({ unused }) => unused).length === before) return anywhere;
  }
}

export interface Isolation {
  edits: Map<string, string | null>;
  /** Tests with the same `needs` load, or fail to, together. */
  needs: string;
}

export function isolate(project: Project, tests: readonly Wanted[], { runner, folder }: RunnerCommand): Isolation {
  const files = filesAround(project, tests, runner);
  const used = keepWhatIsUsed(files);
  const edits = new Map<string, string | null>();
  for (const { facts, code, unused } of files) if (unused.length > 0) edits.set(facts.path, code.without(unused));

  const isNeeded = (path: string): boolean =>
    files.some(({ facts }) => facts.path === path) || used.has(nameOf(path).replace(/\.\w+$/, ""));
  for (const path of runner.loadsEveryFile ? project.snapshot.entries().keys() : []) {
    if (isWithin(folder, path) && runner.testFiles.test(path) && !isNeeded(path) && project.tests(path).length > 0)
      edits.set(path, null);
  }
  // A compiler reads the tests' own bodies too.
  const isCompiled = files.some(({ facts }) => ["go", "rust", "java"].includes(facts.language));
  const cut = files.map(({ facts, unused }) => [
    facts.path,
    unused.filter(({ kind }) => isCompiled || kind !== "test").map(({ name }) => name),
  ]);
  return { edits, needs: JSON.stringify(cut) };
}
