// Which files hold a project's tests, going by their names so that nothing is parsed.

import type { Snapshot } from "../change/snapshot";
import { memo } from "../core/memo";
import { folderOf, foldersAbove, inFolder } from "../core/paths";
import { languageIdOf } from "../languages/registry";
import { isTestCode } from "../languages/test-code";
import { RUNNERS } from "./index";
import type { Runner } from "./runner";

/** What is there to be read or copied, or belongs to someone else. A Go folder is a package, whatever its name. */
const BYSTANDERS =
  /(^|\/)(examples?|samples?|benchmarks?|_*fixtures?_*|testdata|vendor|third_party|node_modules)\/|^(docs?|templates?)\/(?!.*\.go$)/;
/** A whole package in one of these is not the project's own either, but source may have a folder of that name. */
const ASIDE = /(?<!(^|\/)(apps|crates|libs|packages))\/(docs?|templates?)\//;

export const isAside = (path: string): boolean => BYSTANDERS.test(path) || ASIDE.test(path);

export const runnersFor = (path: string): Runner[] =>
  RUNNERS.filter(({ languages }) => languages.some((language) => language === languageIdOf(path)));

/** The folders of the packages that hold a file, nearest first. */
export function manifestFolders(snapshot: Snapshot, path: string, runners: readonly Runner[]): string[] {
  const manifests = [...new Set(runners.flatMap((runner) => runner.manifests))];
  return foldersAbove(path).filter((folder) => manifests.some((name) => snapshot.has(inFolder(folder, name))));
}

const NAMES = new RegExp([...new Set(RUNNERS.map(({ testFiles }) => testFiles.source))].join("|"));
const namedAsTests = memo((snapshot: Snapshot) => [...snapshot.entries().keys()].filter((path) => NAMES.test(path)));
const isRust = (path: string): boolean => path.endsWith(".rs");

/** The files in which some runner would look for tests. */
export const testFilesOf = memo((snapshot: Snapshot): string[] => {
  const holdsTests = (path: string): boolean =>
    !isRust(path) || /#\[(\w+::)*(rstest|test|test_case)\b/.test(snapshot.text(path) ?? "");
  // A package under examples/ is aside, but com/example/ is only a name.
  const isOwn = (path: string): boolean => {
    const [folder] = manifestFolders(snapshot, path, runnersFor(path));
    // A package below a tests folder is a fixture.
    return folder === undefined ? !isAside(path) : !isAside(`${folder}/`) && !isTestCode(`${folderOf(folder)}/`);
  };
  return namedAsTests(snapshot).filter((path) => isOwn(path) && holdsTests(path));
});

/** Those of them that a run has to reach to be whole: not helpers that are named like tests, nor examples. */
export async function suiteFiles(snapshot: Snapshot): Promise<string[]> {
  await snapshot.preload(namedAsTests(snapshot).filter(isRust));
  const isTests = (path: string): boolean =>
    RUNNERS.some(({ testFiles, sureTestFiles }) => testFiles.test(path) && (sureTestFiles?.test(path) ?? true));
  // Below `src/test/java/`, folders are Java packages, and "example" is a common one.
  const isBystander = (path: string): boolean => BYSTANDERS.test(path.split("src/test/java/", 1)[0] ?? "");
  return testFilesOf(snapshot)
    .filter((path) => isTests(path) && !isBystander(path))
    .sort();
}
