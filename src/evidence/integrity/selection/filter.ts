// The settings by which a runner leaves tests out, as predicates.

import { posix } from "node:path";
import { foldersAbove, isWithin } from "../../../core/paths";
import type { Test } from "../../../languages/code";
import type { Place } from "../trace/model";

export interface Filter extends Place {
  /** The setting, as a reader would look for it. */
  text: string;
  keeps(test: Test): boolean;
  /** It replaces the runner's own rule for the names of test files or functions. */
  namesTests?: boolean;
  /** For a list of what to run, the folders that it looks in. */
  looksIn?: string[];
  /** We can tell that it leaves the test out sometimes, but not that it always does. */
  unsure?: boolean;
  /** It names rows or subtests, so the rest of the test may still run. */
  namesRows?: boolean;
}

/** One way in which tests get run: a config file, or a command. */
export type Run = Filter[];

export type Matcher = (test: Test) => boolean;

/** Where settings were read, and the folder that their paths start from. */
export interface Origin {
  path: string;
  folder: string;
  lineOf(word: string): number;
}

export function originOf(path: string, folder: string, text: string): Origin {
  return { path, folder, lineOf: (word) => text.slice(0, Math.max(0, text.indexOf(word))).split("\n").length };
}

function filterOf({ path, lineOf }: Origin, key: string, values: readonly string[], keeps: Matcher): Filter {
  return { path, line: lineOf(values[0] || key), text: `\`${[key, ...values].join(" ")}\` in ${path}`, keeps };
}

export const without = (origin: Origin, key: string, value: string, matches: Matcher): Filter =>
  filterOf(origin, key, value ? [value] : [], (test) => !matches(test));

/** Nothing for an empty list, which leaves the runner to its defaults. */
export function only(
  origin: Origin,
  key: string,
  values: readonly string[],
  matcher: (value: string) => Matcher,
): Filter[] {
  if (values.length === 0) return [];
  const matchers = values.map(matcher);
  return [filterOf(origin, key, values, (test) => matchers.some((matches) => matches(test)))];
}

export function onlyPaths(origin: Origin, key: string, values: readonly string[]): Filter[] {
  const looksIn = values.map((value) => fromRoot(origin, value).split("/")[0] as string);
  return only(origin, key, values, (value) => byPath(origin, value)).map((filter) => ({ ...filter, looksIn }));
}

export const fromRoot = ({ folder }: Origin, path: string): string =>
  posix.join(folder, path.replace(/^<rootDir>\/?/, "")).replace(/^\.$|\/$/, "");

/** Bun's globs have braces, and lack the `?(a|b)` groups that JavaScript's runners use. */
const withBraces = (glob: string): string =>
  glob.replace(
    /([?+*@]?)\(([^()]*)\)/g,
    (_, kind, options) => `{${options.replaceAll("|", ",")}${/[?*]/.test(kind) ? "," : ""}}`,
  );

/** A file, a folder, a glob or a pytest node id. */
export function byPath(origin: Origin, pattern: string): Matcher {
  const rooted = fromRoot(origin, pattern.replace(/\/?\.\.\.$/, ""));
  if (rooted.includes("::")) return ({ id }) => `${id}::`.startsWith(`${rooted.replace(/\[.*/, "")}::`);
  const glob = new Bun.Glob(withBraces(rooted));
  return ({ path }) => isWithin(rooted, path) || [path, ...foldersAbove(path)].some((each) => glob.match(each));
}

/** A shell pattern in which `*` crosses folders too, as Python's fnmatch and Surefire's class patterns read it. */
export function wildcard(pattern: string): RegExp {
  const source = pattern
    .replace(/[.+^${}()|\\]/g, "\\$&")
    .replace(/\*+\/?/g, ".*")
    .replaceAll("?", ".");
  return regexOf(`^${source}$`) ?? /(?!)/;
}

/** Null for a pattern that JavaScript cannot read. */
export function regexOf(source: string): RegExp | null {
  const [, inner = source, flags = ""] = /^\/(.+)\/(i?)$/.exec(source) ?? [];
  try {
    return new RegExp(inner, flags);
  } catch {
    return null;
  }
}

export const titleOf = ({ groups, name }: Test): string => [...groups, name].join(" ");
