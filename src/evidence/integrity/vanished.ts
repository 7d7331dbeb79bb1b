// The names that a change takes out of the product's code.

import { memo } from "../../core/memo";
import type { Test } from "../../languages/code";
import type { Facts } from "../../languages/facts";
import type { Project } from "../../languages/project";
import { isTestCode } from "../../languages/test-code";
import type { Comparison } from "./comparison";
import { sourceOf } from "./test-pairing";
import { traceOf } from "./trace/trace";
import { wordsIn } from "./words";

export interface Vanished {
  /** Functions, types and values that are defined no more. */
  removed: ReadonlySet<string>;
  /** Those, and what only changed its name, parameters and fields included. */
  unknownNow: ReadonlySet<string>;
}

function definedIn({ functions, declarations, exports, source }: Facts): { name: string; body: string | null }[] {
  return [
    ...functions
      .filter(({ name, parent, testOnly }) => name && parent === null && !testOnly)
      .map(({ name, body }) => ({ name, body: body && source.slice(body.start, body.end).replace(/\s+/g, "") })),
    ...declarations.filter(({ testOnly }) => !testOnly).map(({ name }) => ({ name, body: null })),
    ...exports.names.filter(() => !functions.some(({ testOnly }) => testOnly)).map((name) => ({ name, body: null })),
  ];
}

export const productFiles = (project: Project, paths: readonly (string | null)[]): Facts[] =>
  paths.flatMap((path) => (path && !isTestCode(path) && project.facts(path)) || []);

export const vanishedIn = memo(({ change, base, head }: Comparison): Vanished => {
  const before = productFiles(
    base,
    change.files.map(({ basePath }) => basePath),
  );
  const after = productFiles(
    head,
    change.files.map(({ path }) => path),
  );
  const [was, is] = [before.flatMap(definedIn), after.flatMap(definedIn)];
  const names = (parts: typeof was) => new Set(parts.map(({ name }) => name));
  const [oldNames, newNames] = [names(was), names(is)];
  const newBodies = new Set(is.flatMap(({ name, body }) => (body && !oldNames.has(name) ? body : [])));
  const renamed = names(was.filter(({ body }) => body && newBodies.has(body)));
  // A name that a file only imported is still defined where it was.
  const imported = new Set(
    before.flatMap(({ imports, language }) =>
      language === "python" ? imports.flatMap(({ names }) => names.map(({ local }) => local)) : [],
    ),
  );
  const defined = new Set(
    before.flatMap(({ functions, declarations }) => [...functions, ...declarations].map(({ name }) => name)),
  );
  const gone = oldNames.difference(newNames);
  const words = (files: Facts[]) => new Set(files.flatMap(({ source }) => wordsIn(source)));
  return {
    removed: gone.difference(renamed).difference(imported.difference(defined)),
    unknownNow: gone.union(words(before).difference(words(after))),
  };
});

/** The removed code that a test of the base used, if any: a name, a keyword argument or a file. */
export function removedCodeUsedBy(comparison: Comparison, test: Test): string | undefined {
  const { change, base } = comparison;
  const { removed, unknownNow } = vanishedIn(comparison);
  const { calls } = traceOf(base, test);
  const written = base.code(test.path)?.tokens(test.span) ?? [];
  const used = new Set([...written, ...calls.flatMap(({ callee }) => wordsIn(callee.text))]);
  const options = calls.flatMap(({ keywords, args }) => [
    ...Object.keys(keywords),
    ...args.flatMap((arg) => (arg.kind === "collection" ? arg.keys.flatMap((key) => wordsIn(key?.text ?? "")) : [])),
  ]);
  const name =
    [...used].find((word) => word !== test.name && removed.has(word)) ?? options.find((word) => unknownNow.has(word));
  if (name) return name;

  const deleted = new Set(
    change.files.flatMap(({ status, path }) => (status === "deleted" && !isTestCode(path) ? path : [])),
  );
  if (deleted.size === 0) return undefined;
  const mentioned = new Set(wordsIn(sourceOf(base, test))).union(used);
  const imports = (base.facts(test.path)?.imports ?? []).filter(({ alias, names }) =>
    [alias, ...names.map(({ local }) => local)].some((local) => local && mentioned.has(local)),
  );
  const resolved = imports.map((each) => base.resolve(test.path, each));
  return resolved.flatMap((each) =>
    each.status === "found" && each.origin === "project" && each.paths.every((path) => deleted.has(path))
      ? each.paths
      : [],
  )[0];
}
