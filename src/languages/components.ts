// Vue and Svelte files. They are not source to us, but their scripts import the project's modules.

import type { Import } from "./facts";
import { loadLanguage } from "./registry";

/** Both compilers take a top-level script as raw text, up to its closing tag. */
const SCRIPT = /<!--.*?-->|^(<script\b(?:"[^"]*"|'[^']*'|[^>"'])*>)(.*?)<\/script>/gms;

export const isComponent = (path: string): boolean => /\.(vue|svelte)$/.test(path);

export const languageOfComponent = (source: string): "typescript" | "javascript" =>
  /<script\b[^>]*\blang=["']?ts/.test(source) ? "typescript" : "javascript";

/** A script that does not parse, as one in another language would not, gives none. */
export function importsOfComponent(path: string, source: string): Import[] {
  return [...source.matchAll(SCRIPT)].flatMap(({ 1: tag, 2: code, index }) => {
    if (!tag) return [];
    const linesAbove = (source.slice(0, index) + tag).replace(/[^\n]+/g, "");
    const extension = /\blang=["']?[jt]sx/.test(tag) ? "tsx" : "ts";
    const facts = loadLanguage("typescript").facts(`${path}.${extension}`, linesAbove + code);
    return facts.syntaxError ? [] : facts.imports;
  });
}
