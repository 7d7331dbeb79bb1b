import type { Change, FileChange } from "../change/change";
import { isRegular } from "../change/snapshot";
import { lazy } from "../core/memo";
import { importsOfComponent, isComponent, languageOfComponent } from "../languages/components";
import { blankFacts, type Facts } from "../languages/facts";
import { type Project, projectOf, sourceOf } from "../languages/project";
import { languageIdOf } from "../languages/registry";
import { type Role, roleOf } from "./role";

/** "text" is every other text file: settings, data, docs and languages that have no rules of their own. */
export const SCAN_LANGUAGES = ["python", "typescript", "javascript", "go", "text"] as const;
export type ScanLanguage = (typeof SCAN_LANGUAGES)[number];

export function scanLanguageOf(path: string): ScanLanguage {
  const id = languageIdOf(path);
  return SCAN_LANGUAGES.find((language) => language === id) ?? "text";
}

export const isSource = (path: string): boolean => scanLanguageOf(path) !== "text";

/** One version of one file, as rules see it. A file that does not parse has its text and no other facts. */
export interface ScannedFile extends Omit<Facts, "language"> {
  language: ScanLanguage;
  role: Role;
  project: Project;
  lines(): string[];
  /** The base's version, read on demand. Null for a new file, and for the base's version itself. */
  before(): ScannedFile | null;
  /** The project that holds that version. Asking it spares a parse. */
  baseProject: Project | null;
}

function factsOf(project: Project, path: string): Omit<Facts, "language"> | null {
  if (isSource(path)) {
    const facts = project.facts(path);
    return facts?.syntaxError ? { ...blankFacts(path, facts.source), syntaxError: facts.syntaxError } : facts;
  }
  const { snapshot } = project;
  const read = isRegular(snapshot.entry(path)) ? sourceOf(snapshot, path) : null;
  if (!read || typeof read === "string") return null;
  return { ...blankFacts(path, read.source), imports: isComponent(path) ? importsOfComponent(path, read.source) : [] };
}

/** Null for a file that is missing or skipped. */
export function openFile(project: Project, path: string): ScannedFile | null {
  const facts = factsOf(project, path);
  if (!facts) return null;
  const lines = lazy(() => facts.source.split("\n"));
  const language = isComponent(path) ? languageOfComponent(facts.source) : scanLanguageOf(path);
  const role = roleOf(path, project.snapshot.has);
  return { ...facts, language, role, project, lines, before: () => null, baseProject: null };
}

/** The head's version of a file, linked to the base's. */
export function openVersions(
  { base, head }: Change,
  { path, basePath }: Pick<FileChange, "path" | "basePath">,
): ScannedFile | null {
  const file = openFile(projectOf(head), path);
  if (!file || basePath === null) return file;
  const baseProject = projectOf(base);
  return { ...file, baseProject, before: lazy(() => openFile(baseProject, basePath)) };
}

export const lineText = (file: ScannedFile, line: number): string => file.lines()[line - 1]?.trim() ?? "";

/** The qualified name of the innermost named function around a line; empty outside functions. */
export const scopeAt = ({ functions }: ScannedFile, line: number): string =>
  functions.findLast(({ name, span }) => name && span.line <= line && line <= span.endLine)?.qualifiedName ?? "";
