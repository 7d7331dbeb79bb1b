import { memo } from "../../core/memo";
import { isWithin } from "../../core/paths";
import type { Test } from "../../languages/code";
import type { Project } from "../../languages/project";
import type { Identity } from "../identify";
import type { TestName } from "../runner";
import { cargoManifest, crateOf, testTargetOf } from "./shared";

/** For each word that may name a function, the files in which it does. It spares us parsing them all. */
const filesByFunction = memo(({ snapshot }: Project) => {
  const paths = [...snapshot.entries().keys()].filter((path) => path.endsWith(".rs"));
  const mentions = paths.flatMap((path) => {
    const text = snapshot.text(path) ?? "";
    // A macro may make a function of any word that it is given.
    const names = text.match(text.includes("fn $") ? /[\p{L}\d_]+/gu : /(?<=\bfn )[^\s(<]+/g);
    return [...new Set(names)].map((name) => ({ name, path }));
  });
  return Map.groupBy(mentions, ({ name }) => name);
});

const asCrateName = (name = ""): string => name.replaceAll("-", "_");

/** Whether the modules that a runner names before a test's own groups are those of its file. */
function inModules(path: string, modules: string[]): boolean {
  const stem = `/${path}`.replace(/(\/mod)?\.rs$/, "");
  return modules.length > 0
    ? stem.endsWith(`/${modules.join("/")}`)
    : /\/(lib|main|(tests|bin|benches|examples)\/[^/]+)$/.test(stem);
}

/** The test behind a module path, as cargo and nextest print it. Names after the function's are a macro's rows. */
export function findRustTest(project: Project, folder: string, { module = "", names }: TestName): Identity | null {
  const { snapshot } = project;
  const [crate, binary] = module.split("::");
  const target = binary?.startsWith("bin/") ? undefined : binary;
  const inTarget = ({ path }: Test): boolean => asCrateName(testTargetOf(snapshot, path) ?? "") === asCrateName(target);
  const inCrate = ({ path }: Test): boolean =>
    asCrateName(cargoManifest(snapshot, crateOf(snapshot, path)).package?.name) === asCrateName(crate);

  for (let length = names.length; length > 0; length--) {
    const own = names.slice(0, length);
    const fits = (test: Test): boolean => {
      const start = length - test.groups.length - 1;
      return (
        own.slice(start).join() === [...test.groups, test.name].join() &&
        inModules(test.path, own.slice(0, start)) &&
        (testTargetOf(snapshot, test.path) === null) === (target === undefined) &&
        (start > 0 || inTarget(test))
      );
    };
    const files = (filesByFunction(project).get(own.at(-1) ?? "") ?? []).filter(({ path }) => isWithin(folder, path));
    const found = files.flatMap(({ path }) => project.tests(path)).filter(fits);
    const only = [found, found.filter(inTarget), found.filter(inCrate)].find((tests) => tests.length === 1)?.[0];
    if (only) return { id: only.id, row: names.slice(length).join("::") || null };
  }
  return null;
}
