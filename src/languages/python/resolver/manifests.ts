// The files in which a project declares or locks its dependencies.

import { iniSections } from "../../../core/ini";
import { folderOf, inFolder, nameOf } from "../../../core/paths";
import type { Facts } from "../../facts";
import { parseTree } from "../../tree-sitter/grammar";
import { field, findKinds, kindOf, type Node } from "../../tree-sitter/nodes";
import { normalName } from "./distributions";
import { isDevName, type Requirement, readRequirements, requirementsIn } from "./requirements";

export interface Manifest {
  /** The distribution that it builds. */
  name?: string;
  requirements: Requirement[];
  /** Every distribution that an install would hold, if this is a lock file. */
  locked?: string[];
  /** The versions that a lock file holds them to. */
  pins?: [name: string, version: string][];
  /** The versions of Python that it allows. */
  python?: string;
  /** It has requirements that we could not read. */
  incomplete?: boolean;
}

type Read = (path: string) => string | null;
type Reader = (text: string, path: string, read: Read) => Manifest;

/** The values at a dotted path, where "*" is every key or item. */
function valuesAt(data: unknown, path: string): unknown[] {
  const step = (value: unknown, key: string): unknown[] => {
    if (typeof value !== "object" || value === null) return [];
    return key === "*" ? Object.values(value) : [(value as Record<string, unknown>)[key]];
  };
  return path.split(".").reduce((values, key) => values.flatMap((value) => step(value, key)), [data]);
}

const stringsAt = (data: unknown, ...paths: string[]): string[] =>
  paths.flatMap((path) => valuesAt(data, path).flat()).filter((value) => typeof value === "string");

/** Poetry, Pipenv and Pixi list requirements as the keys of a table. */
const tablesAt = (data: unknown, ...paths: string[]): string[] =>
  paths
    .flatMap((path) => valuesAt(data, path))
    .flatMap((table) => Object.entries(table ?? {}))
    .map(([name, options]) => `${name}[${stringsAt(options, "extras")}]`)
    .filter((requirement) => requirement !== "python[]");

const OPTIONAL_LISTS = [
  "project.optional-dependencies.*",
  "build-system.requires",
  "dependency-groups.*",
  "tool.uv.dev-dependencies",
  "tool.rye.dev-dependencies",
  "tool.pdm.dev-dependencies.*",
  "tool.hatch.envs.*.dependencies",
  "tool.hatch.envs.*.extra-dependencies",
  "tool.flit.metadata.requires-extra.*",
  "tool.tox.env_run_base.deps",
  "tool.tox.env.*.deps",
];
const RUNTIME_LISTS = [
  "project.dependencies",
  "tool.flit.metadata.requires",
  "tool.hatch.metadata.hooks.*.dependencies",
  "tool.hatch.metadata.hooks.*.optional-dependencies.*",
];
const LISTING_FILES = [
  "tool.setuptools.dynamic.dependencies.file",
  "tool.setuptools.dynamic.optional-dependencies.*.file",
  "tool.hatch.metadata.hooks.requirements_txt.files",
];
const PIXI_TABLES = ["dependencies", "pypi-dependencies", "feature.*.dependencies", "feature.*.pypi-dependencies"];

const pyproject: Reader = (text, path, read) => {
  const data = Bun.TOML.parse(text);

  const requirements = [
    ...requirementsIn(stringsAt(data, ...RUNTIME_LISTS), false),
    ...requirementsIn(
      tablesAt(data, "tool.poetry.dependencies", ...PIXI_TABLES.map((name) => `tool.pixi.${name}`)),
      false,
    ),
    ...stringsAt(data, ...LISTING_FILES).flatMap((file) => readRequirements(inFolder(folderOf(path), file), read)),

    ...requirementsIn(stringsAt(data, ...OPTIONAL_LISTS), true),
    ...requirementsIn(tablesAt(data, "tool.poetry.dev-dependencies", "tool.poetry.group.*.dependencies"), true),
  ];
  return {
    name: stringsAt(data, "project.name", "tool.poetry.name")[0],
    python: stringsAt(data, "project.requires-python", "tool.poetry.dependencies.python")[0],
    requirements,
    incomplete:
      stringsAt(data, "project.dynamic").includes("dependencies") && requirements.every(({ optional }) => optional),
  };
};

/** `setup.py` is never run: any string given to a name such as `install_requires` counts. */
const setupScript: Reader = (text) => {
  const manifest: Manifest = { requirements: [] };
  for (const node of findKinds(parseTree("python", text), ["keyword_argument", "pair", "assignment"])) {
    const key = node.child(0)?.text() ?? "";
    const value = field(node, "value") ?? field(node, "right");
    if (!value || !/requi|reqs|deps|depend|extras|^name$/i.test(key)) continue;
    const strings = findKinds(value, ["string_content"])
      .filter((part) => !isKey(part))
      .map((part) => part.text());
    if (key === "name") manifest.name ??= strings[0];
    else if (key === "python_requires") manifest.python = strings[0];
    else
      manifest.requirements.push(
        ...requirementsIn(
          strings.flatMap((string) => string.split("\n")),
          isDevName(key),
        ),
      );
    if (key === "install_requires" && kindOf(value) !== "list") manifest.incomplete = true;
  }
  return manifest;
};

function isKey(content: Node): boolean {
  const string = content.parent();
  return field(string?.parent(), "key")?.id() === string?.id();
}

/** `setup.cfg` and `tox.ini`. */
const iniFile: Reader = (text) => {
  const sections = iniSections(text);
  const requirements = [...sections].flatMap(([section, values]) =>
    Object.entries(values).flatMap(([key, value]) => {
      if (section !== "options.extras_require" && !/^(deps|(?!python_)\w+_requires?)$/.test(key)) return [];
      // Tox puts the environments that a line is for before a colon.
      const lines = value.split("\n").map((line) => line.replace(/^[\w!{},.-]+:\s/, ""));
      return requirementsIn(lines, key !== "install_requires");
    }),
  );
  return { name: sections.get("metadata")?.name, python: sections.get("options")?.python_requires, requirements };
};

const pipfile: Reader = (text) => {
  const data = Bun.TOML.parse(text);
  return {
    requirements: [
      ...requirementsIn(tablesAt(data, "packages"), false),
      ...requirementsIn(tablesAt(data, "dev-packages"), true),
    ],
  };
};

const condaFile: Reader = (text) => {
  const listed = stringsAt(Bun.YAML.parse(text), "dependencies", "dependencies.*.pip");
  const names = listed.map((line) => line.replace(/^[\w-]+::/, "").replace(/ \d.*/, ""));
  return { requirements: requirementsIn(names, false).filter(({ name }) => name !== "python") };
};

const requirementsFile: Reader = (text, path, read) => {
  // UTF-16, as `pip freeze` in PowerShell writes it.
  if (text.includes("\0")) return { requirements: [], incomplete: true };
  const requirements = readRequirements(path, read);
  // A compiled file names everything, and says why.
  return /^\s*# via\b/m.test(text) ? { requirements, locked: requirements.map(({ name }) => name) } : { requirements };
};

function lockOf(entries: [name: string, entry: unknown][]): Manifest {
  const pins = entries.map(([name, entry]): [string, string] => [
    normalName(name),
    stringsAt(entry, "version").join().replace(/^==/, ""),
  ]);
  return { requirements: [], locked: pins.map(([name]) => name), pins };
}

const tomlLock: Reader = (text) => {
  const data = Bun.TOML.parse(text);
  const entries = ["package.*", "packages.*"].flatMap((path) => valuesAt(data, path));
  return lockOf(entries.map((entry) => [stringsAt(entry, "name").join(), entry]));
};

const pipfileLock: Reader = (text) => {
  const data = JSON.parse(text);
  return lockOf([data.default, data.develop].flatMap((table) => Object.entries(table ?? {})));
};

const READERS: [RegExp, Reader][] = [
  [/^pyproject\.toml$/, pyproject],
  [/^setup\.py$/, setupScript],
  [/^(setup\.cfg|tox\.ini)$/, iniFile],
  [/^Pipfile$/, pipfile],
  [/^pixi\.toml$/, (text) => ({ requirements: requirementsIn(tablesAt(Bun.TOML.parse(text), ...PIXI_TABLES), false) })],
  [/^(environment|conda)[\w.-]*\.ya?ml$/, condaFile],
  [/^(uv|poetry|pdm)\.lock$|^pylock\.(.+\.)?toml$/, tomlLock],
  [/^Pipfile\.lock$/, pipfileLock],
];
const REQUIREMENTS_FILE = /(^|\/)([^/]*(requirements|reqs)[^/]*|(requirements|reqs)[^/]*\/[^/]+)\.(txt|in|pip|lock)$/i;

/** The path of each manifest holds one of these, which narrows a search among many files. */
export const MANIFEST_WORDS = [
  ".toml",
  "setup.",
  "tox.ini",
  "Pipfile",
  ".yml",
  ".yaml",
  ".txt",
  ".in",
  ".pip",
  ".lock",
];

const readerOf = (path: string): Reader | undefined =>
  READERS.find(([pattern]) => pattern.test(nameOf(path)))?.[1] ??
  (REQUIREMENTS_FILE.test(path) ? requirementsFile : undefined);

export const isManifest = (path: string): boolean => readerOf(path) !== undefined;

export const isLockFile = (path: string): boolean =>
  /(^|\/)((uv|poetry|pdm|Pipfile)\.lock|pylock\.[^/]*toml)$/.test(path);

function orIncomplete(parse: () => Manifest | undefined): Manifest {
  try {
    return parse() ?? { requirements: [] };
  } catch {
    return { requirements: [], incomplete: true };
  }
}

export const readManifest = (path: string, read: Read): Manifest =>
  orIncomplete(() => readerOf(path)?.(read(path) ?? "", path, read));

/** A script's own `# /// script` block. */
export function inlineManifest({ source, comments }: Facts): Manifest | null {
  const start = comments.findIndex(({ text }) => text === "/// script");
  const end = comments.findIndex(({ text }, at) => at > start && text === "///");
  if (start === -1 || end === -1) return null;
  return orIncomplete(() => {
    const lines = comments.slice(start + 1, end).map(({ span }) => source.slice(span.start + 1, span.end));
    const data = Bun.TOML.parse(lines.join("\n"));
    return {
      requirements: requirementsIn(stringsAt(data, "dependencies"), false),
      python: stringsAt(data, "requires-python")[0],
    };
  });
}
