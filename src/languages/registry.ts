import { memo } from "../core/memo";
import type { LanguageId } from "./facts";
import type { Language } from "./language";

const EXTENSIONS: Record<string, LanguageId> = {
  py: "python",
  pyi: "python",
  ts: "typescript",
  tsx: "typescript",
  mts: "typescript",
  cts: "typescript",
  js: "javascript",
  jsx: "javascript",
  mjs: "javascript",
  cjs: "javascript",
  go: "go",
  rs: "rust",
  java: "java",
};

export function languageIdOf(path: string): LanguageId | undefined {
  const extension = /\.(\w+)$/.exec(path)?.[1] ?? "";
  return Object.hasOwn(EXTENSIONS, extension) ? EXTENSIONS[extension] : undefined;
}

// `require` keeps each parser out of start-up until a file needs it.
const LOADERS: Record<LanguageId, () => Language> = {
  python: () => (require("./python") as typeof import("./python")).python,

  typescript: () => (require("./javascript") as typeof import("./javascript")).javascript,
  javascript: () => (require("./javascript") as typeof import("./javascript")).javascript,

  go: () => (require("./go") as typeof import("./go")).go,
  rust: () => (require("./rust") as typeof import("./rust")).rust,
  java: () => (require("./java") as typeof import("./java")).java,
};

export const loadLanguage = memo((id: LanguageId): Language => LOADERS[id]());

export function languageOf(path: string): Language | undefined {
  const id = languageIdOf(path);
  return id && loadLanguage(id);
}

/** Loads the parsers that these files need, as a use for time that would go in waiting for git. Never required. */
export function loadParsers(paths: readonly string[]): void {
  try {
    paths.forEach(languageOf);
  } catch {
    // Reading the file meets the same failure, and reports it.
  }
}
