// A test that is declared inside a function runs, and is reported, in the test files that call that function.

import { pathOfTest, type Test } from "../languages/code";
import type { Project } from "../languages/project";
import { contains } from "../languages/spans";
import { isTestCode } from "../languages/test-code";
import { type Identity, testNamed } from "./identify";
import { titlePattern } from "./parts/titles";
import type { Wanted } from "./runner";

async function importersOf(project: Project, path: string): Promise<string[]> {
  const imports = (from: string): boolean =>
    (project.facts(from)?.imports ?? []).some((imported) => {
      const found = project.resolve(from, imported);
      return found.status === "found" && found.origin === "project" && found.paths.includes(path);
    });
  return (await project.possibleImporters([path])).filter((from) => isTestCode(from) && imports(from));
}

/** The files to run for a test: its own, unless only others call the function that declares it. */
export async function filesRunning(project: Project, test: Test, testFiles: RegExp): Promise<string[]> {
  const { path, span, dynamic } = test;
  const declarer = project
    .facts(path)
    ?.functions.find((fn) => dynamic && fn.name && fn.body && contains(fn.body, span));
  if (!declarer) return [path];
  const reached = new Set([path]);
  for (const file of reached) for (const importer of await importersOf(project, file)) reached.add(importer);
  const isCalledHere = project
    .code(path)
    ?.references()
    .some(({ name, at }) => name === declarer.name && !contains(declarer.span, { start: at, end: at }));
  const hosts = [...reached].filter((file) => testFiles.test(file) && (file !== path || isCalledHere));
  return hosts.length > 0 ? hosts : [path];
}

/** What a host file reports as its own may be a row of a wanted test, under whichever groups the host adds. */
export function asHosted(project: Project, wanted: readonly Wanted[], reported: Identity): Identity {
  const host = pathOfTest(reported.id);
  const guests = wanted.filter(({ path, files }) => path !== host && files.includes(host));
  if (guests.length === 0 || testNamed(project, reported.id)) return reported;
  const fitting = guests.filter(({ names }) =>
    new RegExp(`::${names.map((name) => titlePattern(name, true)).join("::")}$`).test(reported.id),
  );
  // Where two fit, the one with more groups is meant.
  const [test] = fitting.sort((a, b) => b.names.length - a.names.length);
  return test ? { id: test.id, row: reported.id } : reported;
}
