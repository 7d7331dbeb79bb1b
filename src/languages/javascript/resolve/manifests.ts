import type { Snapshot } from "../../../change/snapshot";
import { type Fields, fieldsOf, parseFields, stringsOf } from "../../../core/fields";
import { lazy, memo } from "../../../core/memo";
import { folderOf, foldersAbove, inFolder, nameOf } from "../../../core/paths";
import { type Alias, joinPath } from "./specifiers";

export interface Manifest {
  folder: string;
  name: string | undefined;
  /** Undefined when the file does not parse. */
  fields: Fields | undefined;
  /** Version ranges by package name, from every kind of dependency. */
  dependencies: Map<string, string>;
}

export interface Manifests {
  at(folder: string): Manifest | undefined;
  /** Those in the folders that hold a file, nearest first. */
  above(path: string): Manifest[];
  /** The packages of the workspaces that a file lies in. */
  members(path: string): string[];
  /** The folder of every package in the snapshot. */
  folders(): string[];
}

const DEPENDENCY_FIELDS = [
  "peerDependenciesMeta",
  "peerDependencies",
  "optionalDependencies",
  "devDependencies",
  "dependencies",
];

/** Those of the packages in `folders` that belong to the workspace at `root`. None when there is no workspace. */
export function workspaceMembers(root: string, text: Snapshot["text"], folders: () => string[]): string[] {
  const workspaces = parseFields(text(inFolder(root, "package.json")))?.workspaces;
  const patterns = [
    workspaces,
    fieldsOf(workspaces).packages,
    parseFields(text(inFolder(root, "pnpm-workspace.yaml")), Bun.YAML.parse)?.packages,
    parseFields(text(inFolder(root, "lerna.json")))?.packages,
  ].flatMap(stringsOf);
  if (patterns.length === 0) return [];
  const globs = (wanted: boolean) =>
    patterns
      .filter((pattern) => pattern.startsWith("!") !== wanted)
      .map((pattern) => new Bun.Glob(joinPath(root, `${pattern.replace(/^!/, "")}/package.json`)));
  const [included, excluded] = [globs(true), globs(false)];
  const matches = (among: Bun.Glob[], folder: string) =>
    among.some((glob) => glob.match(inFolder(folder, "package.json")));
  return folders().filter((folder) => folder === root || (matches(included, folder) && !matches(excluded, folder)));
}

export function manifestsIn(snapshot: Snapshot): Manifests {
  const at = memo((folder: string): Manifest | undefined => {
    const text = snapshot.text(inFolder(folder, "package.json"));
    if (text === null) return undefined;
    const fields = parseFields(text);
    const ranges = DEPENDENCY_FIELDS.flatMap((field) => Object.entries(fieldsOf(fields?.[field])));
    const dependencies = new Map(ranges.map(([name, range]) => [name, stringsOf(range)[0] ?? "*"]));
    return { folder, name: stringsOf(fields?.name)[0], fields, dependencies };
  });
  const folders = lazy(() =>
    snapshot
      .pathsWith("package.json")
      .filter((path) => nameOf(path) === "package.json")
      .map(folderOf),
  );

  const membersOf = memo((root: string) => workspaceMembers(root, snapshot.text, folders));

  return {
    at,
    folders,
    above: (path) => foldersAbove(path).flatMap((folder) => at(folder) ?? []),
    members: (path) => foldersAbove(path).flatMap(membersOf),
  };
}

/** Every target under any condition: which conditions hold is up to tools that we do not run. */
function targetsOf(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(targetsOf) : [];
}

/** An `exports` or `imports` map, or an import map. An entry with a target that is not a file has no targets. */
export function aliasesOfMap(folder: string, map: Fields): Alias[] {
  return Object.entries(map).map(([key, value]) => {
    const suffix = key.endsWith("/") ? "*" : "";
    const targets = targetsOf(value);
    const local = targets.every((target) => target.startsWith(".")) ? targets : [];
    return { pattern: key + suffix, targets: local.map((target) => joinPath(folder, target + suffix)) };
  });
}

/** Undefined for a package with no `exports`, all of whose files can be imported. */
export function exportsMapOf({ folder, fields }: Manifest): Alias[] | undefined {
  const exports = fields?.exports;
  if (exports === undefined || exports === null) return undefined;
  const hasSubpaths = Object.keys(fieldsOf(exports)).some((key) => key.startsWith("."));
  return aliasesOfMap(folder, hasSubpaths ? fieldsOf(exports) : { ".": exports });
}

/** The files that the fields older than `exports` name as a package's entry. */
export function entriesOf({ folder, fields }: Manifest): string[] {
  const named = ["source", "module", "main", "browser", "react-native", "types", "typings"].flatMap((field) =>
    stringsOf(fields?.[field]),
  );
  return named.map((entry) => joinPath(folder, entry));
}
