// The files of a Go package share their names without imports. Text picks the names worth asking about, and the
// resolver decides.

import type { Snapshot } from "../change/snapshot";
import { memo } from "../core/memo";
import { folderOf, inFolder } from "../core/paths";
import type { ScannedFile } from "./file";
import type { Fault } from "./rule";

const DECLARATION = /^(?:func|type|var|const) ([\p{L}\w]+)|^(?:type|var|const) \($(.*?)^\)/gmsu;
const COMMENT_OR_STRING = /\/\/.*|"(?:\\.|[^"\\\n])*"|`[^`]*`/g;
/** A bare name before a bracket, other than that of a method which is being declared. */
const CALLED = /(?<![\p{L}\w.]|\) )(?!func\()[\p{L}_][\p{L}\w]*(?=\()/gu;

export const goFilesIn = (snapshot: Snapshot, folder: string): string[] =>
  [...(snapshot.children(folder) ?? [])].filter((name) => name.endsWith(".go")).map((name) => inFolder(folder, name));

/** The names that some files seem to declare at their top level. */
function namesIn(snapshot: Snapshot, paths: string[]): string[] {
  const declarations = paths.flatMap((path) => [...(snapshot.text(path) ?? "").matchAll(DECLARATION)]);
  return declarations.flatMap(([, name, group]) => name ?? group?.match(/(?<=^\t)[\p{L}\w]+/gmu) ?? []);
}

const namesOfPackage = memo((snapshot: Snapshot) =>
  memo((folder: string) => new Set(namesIn(snapshot, goFilesIn(snapshot, folder)))),
);

/** The names that the package in a folder seems to have lost. */
export function namesLostFrom(base: Snapshot, head: Snapshot, folder: string): string[] {
  const edited = goFilesIn(base, folder).filter((path) => base.entry(path) !== head.entry(path));
  const kept = new Set(namesIn(head, edited));
  return namesIn(base, edited).filter((name) => !kept.has(name));
}

/** Where a file uses a name that its package lost, or calls a function that the package never had. */
export function undefinedNames(file: ScannedFile): Fault[] {
  const { language, path, project, role, source, syntaxError } = file;
  if (language !== "go" || role === "specimen" || syntaxError) return [];
  const base = file.baseProject?.snapshot;
  const lost = base ? namesLostFrom(base, project.snapshot, folderOf(path)) : [];
  const called = source.replace(COMMENT_OR_STRING, "").match(CALLED) ?? [];
  const declared = namesOfPackage(project.snapshot)(folderOf(path));
  const suspects = [...new Set([...lost, ...called])].filter((name) => !declared.has(name) && source.includes(name));
  return project.undefinedAmong(path, suspects).map(({ name, line }) => ({
    line,
    message: `Package ${file.package} has no "${name}".`,
    identity: `\0${name}`,
    evidence: { name },
  }));
}
