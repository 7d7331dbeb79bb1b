// What a runner's command line leaves out.

import type { Test } from "../../../languages/code";
import { holds, parseCondition } from "../../../languages/conditions";
import type { Invocation, Runner } from "../../../runners/runner";
import { UNKNOWN } from "../../../runners/shell-line/state";
import {
  byPath,
  type Filter,
  type Matcher,
  type Origin,
  only,
  onlyPaths,
  regexOf,
  titleOf,
  wildcard,
  without,
} from "./filter";

/** Null when the value cannot be read. */
type Reader = (value: string, origin: Origin) => Matcher | null;

const byRegex =
  (...texts: ((test: Test) => string)[]): Reader =>
  (value) => {
    const pattern = regexOf(value);
    return pattern && ((test) => texts.some((text) => pattern.test(text(test))));
  };

export const byTitle = byRegex(titleOf, ({ name }) => name);
export const byPathRegex: Reader = (value, origin) =>
  byRegex(({ path }) => `/${path}`)(`(?:${value.replace("<rootDir>", origin.folder && `/${origin.folder}`)})`, origin);
const path: Reader = (value, origin) => byPath(origin, value);
const goName: Reader = (value, origin) =>
  byRegex(({ groups, name }) => groups[0] ?? name)(value.split("/")[0] ?? "", origin);
/** Any part of a test's path of modules. */
const byRustName =
  (part: string): Matcher =>
  ({ path, groups, name }) => {
    const modules = path.replace(/^(.*?\/)?(src|tests)\/|(\/mod)?\.rs$/g, "").split("/");
    return [...modules, ...groups, name].join("::").includes(part);
  };
const label: Reader = (value) => (test) => value.split(",").some((tag) => test.labels.includes(tag.trim()));

const keywords: Reader = (value) => {
  const expression = parseCondition(value);
  return (
    expression &&
    (({ id, labels }) =>
      holds(expression, (word) => [id, ...labels].some((each) => each.toLowerCase().includes(word.toLowerCase()))))
  );
};

const marks: Reader = (value) => {
  const expression = parseCondition(value);
  return expression && (({ labels }) => holds(expression, (word) => labels.includes(word)));
};

/** A class, a path pattern or `FooTest#method`. */
export function byJavaName(pattern: string): Matcher {
  const [type = "", methods = "*"] = pattern.trim().split("#");
  const wanted = wildcard(`*/${type.replace(/\.(java|class|\*)$/, "").replaceAll(".", "/")}`);
  return ({ path: file, name }) =>
    wanted.test(file.replace(/\.java$/, "")) && methods.split("+").some((method) => wildcard(method).test(name));
}

export function byJavaNames(value: string): Matcher {
  const { true: out = [], false: named = [] } = Object.groupBy(
    value.split(","),
    (each) => `${each.trim().startsWith("!")}`,
  );
  return (test) =>
    (named.length === 0 || named.some((each) => byJavaName(each)(test))) &&
    !out.some((each) => byJavaName(each.trim().slice(1))(test));
}

const TITLES = { "-t": byTitle, "--testNamePattern": byTitle, "--test-name-pattern": byTitle };

/** By runner: the options that say what to run, then those that say what not to. */
const OPTIONS: Record<string, [Record<string, Reader>, Record<string, Reader>]> = {
  pytest: [
    { "-k": keywords, "-m": marks },
    {
      "--deselect": path,
      "--ignore": path,
      "--ignore-glob": (value) => (test) => wildcard(`*${value}`).test(test.path),
    },
  ],
  jest: [
    { ...TITLES, "--testPathPattern": byPathRegex, "--testPathPatterns": byPathRegex },
    { "--testPathIgnorePatterns": byPathRegex },
  ],
  vitest: [TITLES, { "--exclude": path }],
  mocha: [
    { "-g": byTitle, "--grep": byTitle, "-f": (value) => (test) => titleOf(test).includes(value) },
    { "--ignore": path, "--exclude": path },
  ],
  node: [TITLES, { "--test-skip-pattern": byTitle }],
  bun: [TITLES, { "--path-ignore-patterns": path }],
  go: [{ "-run": goName }, { "-skip": goName }],
  cargo: [{}, { "--skip": byRustName }],
  maven: [{ "-Dtest": byJavaNames, "-Dgroups": label }, { "-DexcludedGroups": label }],
};

/** By option: the sign after which its value names a row of a test. */
const ROW_SIGNS: Record<string, string> = { "--deselect": "[", "-skip": "/" };

/** By runner: the options that take no value, each with the tests that still run under it. */
const SWITCHES: Record<string, Record<string, Matcher>> = {
  cargo: { "--doc": () => false, "--ignored": ({ skips }) => skips.length > 0 },
  node: { "--test-only": (test) => test.only },
};

const filtersOfSwitches = (runner: string, { options }: Invocation, origin: Origin): Filter[] =>
  options.flatMap(({ name }) => {
    const keeps = SWITCHES[runner]?.[name];
    return keeps ? without(origin, name, "", (test) => !keeps(test)) : [];
  });

function filtersOfTargets(runner: string, { targets, args, options }: Invocation, origin: Origin): Filter[] {
  if (runner === "cargo" || runner === "nextest") {
    const words = args.filter((word) => /^[\w:]+$/.test(word) && !options.some((each) => each.words.includes(word)));
    return only(origin, runner, words, byRustName);
  }
  if (runner === "unittest" || targets.some((target) => target.includes(UNKNOWN))) return [];
  // For these two, a bare word is any part of a path.
  if (runner !== "jest" && runner !== "vitest")
    return onlyPaths(origin, runner, targets).map((filter) => ({
      ...filter,
      namesTests: runner !== "pytest" && runner !== "go",
    }));
  return only(
    origin,
    runner,
    targets,
    (target) => (test) => byPath(origin, target)(test) || !!byPathRegex(target.replace(/^\.\//, ""), origin)?.(test),
  );
}

export function filtersOfCommand({ name }: Runner, invocation: Invocation, origin: Origin): Filter[] {
  const runner = /^[a-z]+/i.exec(name)?.[0].toLowerCase() ?? name;
  if (invocation.scope === "none") return [without(origin, [runner, ...invocation.args].join(" "), "", () => true)];
  const [selecting = {}, excluding = {}] = OPTIONS[runner] ?? [];
  const isInverted = runner === "mocha" && invocation.options.some((option) => /^(-i|--invert)$/.test(option.name));
  const options = invocation.options.flatMap((option) => {
    // Maven's `-Dname=value` is one word.
    const [key = "", value = ""] = /^-D\w+=/.test(option.words[0] ?? "")
      ? (option.words[0] as string).split(/=(.*)/)
      : [option.name, option.value ?? ""];
    const matches = value && !value.includes(UNKNOWN) && (selecting[key] ?? excluding[key])?.(value, origin);
    return matches ? [{ key, value, matches, selects: key in selecting && !isInverted }] : [];
  });
  const selected = Map.groupBy(
    options.filter(({ selects }) => selects),
    ({ key }) => key,
  );
  return [
    ...filtersOfTargets(runner, invocation, origin),
    ...filtersOfSwitches(runner, invocation, origin),
    ...options
      .filter(({ selects }) => !selects)
      .map(({ key, value, matches }) => ({
        ...without(origin, key, value, matches),
        namesRows: key in ROW_SIGNS && value.includes(ROW_SIGNS[key] as string),
      })),
    ...[...selected].flatMap(([key, given]) =>
      only(
        origin,
        key,
        given.map(({ value }) => value),
        () => (test) => given.some(({ matches }) => matches(test)),
      ),
    ),
  ];
}
