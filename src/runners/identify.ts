// From a runner's name for a test to the id that it has everywhere else.

import { posix } from "node:path";
import type { Snapshot } from "../change/snapshot";
import { memo } from "../core/memo";
import { folderOf, inFolder, isWithin, nameOf } from "../core/paths";
import { oneLine } from "../core/text";
import { pathOfTest, type Test, testId } from "../languages/code";
import type { Project } from "../languages/project";
import { languageIdOf } from "../languages/registry";
import { isTestCode } from "../languages/test-code";
import { goPackage } from "./go/packages";
import { fixedParts, titlePattern } from "./parts/titles";
import type { JUnitName, TestName } from "./runner";
import { findRustTest } from "./rust/names";

export interface Identity {
  /** A file or group as a whole has the id that those of its tests begin with. A Go package has its folder. */
  id: string;
  row: string | null;
}

export const testNamed = (project: Project, id: string): Test | undefined =>
  project.tests(pathOfTest(id)).find((test) => test.id === id);

/** The name of a JUnit case whose producer is not known. */
export const plainJUnitName = ({ classname, name, file }: JUnitName): TestName => {
  const [, title = name, row] = /^(\w+)(?:\(.*\))?(?:\[(.*)\])?$/s.exec(name) ?? [];
  const isPath = languageIdOf(classname) !== undefined;
  return {
    file: file ?? (isPath ? classname : undefined),
    module: isPath ? undefined : classname,
    names: title.split(/ > |::/),
    row,
  };
};

/** `folder` is where the runner ran. A name that fits no test in the source keeps the runner's words. */
export function identify(project: Project, folder: string, name: TestName): Identity {
  const { files, groups, label } = placeOf(project.snapshot, folder, name);
  const names = [...groups, ...name.names];
  const row = name.row ?? null;
  const asReported = { id: testId(label, names), row };
  // Python's runners already name a test as we do.
  if (name.names.length === 0 || label.endsWith(".py")) return asReported;
  const inRust = files === null && findRustTest(project, folder, name);
  if (inRust) return inRust;
  const tests = (files ?? testFilesIn(project.snapshot).filter((path) => isWithin(folder, path))).flatMap(
    project.tests,
  );
  const inner = row === null ? null : innerTest(tests, names, row);
  if (inner) return inner;
  const found =
    bestMatch(tests, names, name.line) ?? (name.module ? bestMatch(tests, [name.module, ...names]) : undefined);
  return found ? { id: found.id, row: row ?? (found.dynamic ? (names.at(-1) ?? null) : null) } : asReported;
}

/** What a runner calls a subtest may be a test of its own in the source, as a method of a Go suite is. */
function innerTest(tests: readonly Test[], names: string[], row: string): Identity | null {
  const [first, ...rest] = row.split("/");
  const namesakes = tests.filter(({ name, groups }) => name === first && groups.length === names.length);
  const exact = namesakes.filter(({ groups }) => groups.join() === names.join());
  const [found, another] = exact.length > 0 ? exact : namesakes.filter(({ dynamic }) => dynamic);
  return found && !another ? { id: found.id, row: rest.join("/") || null } : null;
}

interface Place {
  /** The files that may hold the test; null when the runner does not say. */
  files: string[] | null;
  /** The classes that end a dotted name. */
  groups: string[];
  label: string;
}

const testFilesIn = memo((snapshot: Snapshot) =>
  [...snapshot.entries().keys()].filter((path) => isTestCode(path) && languageIdOf(path)),
);
const byName = memo((snapshot: Snapshot) => Map.groupBy(snapshot.entries().keys(), nameOf));

function placeOf(snapshot: Snapshot, folder: string, { file, module }: TestName): Place {
  const found = file ? findFile(snapshot, folder, file) : undefined;
  if (module) {
    const goFolder = goPackage(snapshot, module);
    if (goFolder !== undefined) {
      return {
        files: testFilesIn(snapshot).filter((path) => folderOf(path) === goFolder),
        groups: [],
        label: goFolder || ".",
      };
    }
    const parts = module.split(".");
    for (let length = parts.length; length > 0; length--) {
      const stem = parts.slice(0, length).join("/");
      const path = endingIn(snapshot, folder, `${stem}.py`) ?? endingIn(snapshot, folder, `${stem}.java`);
      if (path) return { files: [path], groups: parts.slice(path.endsWith(".py") ? length : length - 1), label: path };
    }
  }
  return {
    files: found ? [found] : file ? [] : null,
    groups: [],
    label: found ?? (file ? posix.join(folder, file) : (module ?? "").replace(/^::/, "")),
  };
}

/** An absolute path may be of another checkout, so it is known by its longest tail that is a file here. */
function findFile(snapshot: Snapshot, folder: string, file: string): string | undefined {
  if (!file.startsWith("/")) {
    const direct = [posix.join(folder, file), posix.normalize(file)].find(snapshot.has);
    return direct ?? endingIn(snapshot, folder, posix.normalize(file));
  }
  const tails = byName(snapshot)
    .get(nameOf(file))
    ?.filter((path) => file.endsWith(`/${path}`));
  return tails?.sort((a, b) => b.length - a.length)[0];
}

function endingIn(snapshot: Snapshot, folder: string, tail: string): string | undefined {
  if (snapshot.has(inFolder(folder, tail))) return inFolder(folder, tail);
  const all =
    byName(snapshot)
      .get(nameOf(tail))
      ?.filter((path) => `/${path}`.endsWith(`/${tail}`)) ?? [];
  const near = all.length > 1 ? all.filter((path) => isWithin(folder, path)) : all;
  return near.length === 1 ? near[0] : undefined;
}

const namesOf = (test: Test): string[] => [...test.groups, test.name];
const flat = (names: readonly string[]): string => oneLine(names.join(" ").replaceAll(" > ", " "));
const flatName = memo((test: Test) => flat(namesOf(test)));
const patternOf = memo((test: Test) => new RegExp(`^${titlePattern(flatName(test), test.dynamic)}$`));
const fixedLength = (test: Test): number => fixedParts(flatName(test), test.dynamic).join("").length;

/** The one test that a name fits best. Where two fit equally, neither can be said to have run. */
function bestMatch(tests: readonly Test[], names: string[], line?: number): Test | undefined {
  const reported = flat(names);
  const fitting = tests.filter((test) => (test.dynamic ? patternOf(test).test(reported) : flatName(test) === reported));
  const isHere = ({ span }: Test): boolean => line !== undefined && span.line <= line && line <= span.endLine;
  const hasTitle = ({ name, dynamic }: Test): boolean =>
    new RegExp(`^${titlePattern(name, dynamic)}$`).test(names.at(-1)?.trim() ?? "");
  const longest = Math.max(...fitting.map(fixedLength));
  const rankings = [
    fitting.filter(isHere),
    fitting.filter((test) => namesOf(test).join("\0") === names.join("\0")),
    fitting.filter((test) => fixedLength(test) === longest),
    // A helper may declare a test inside whichever group calls it.
    tests.filter((test) => isHere(test) && hasTitle(test)),
  ];
  return rankings.find((ranked) => new Set(ranked.map(({ id }) => id)).size === 1)?.[0];
}
