// Specifiers, and the maps from patterns of them to paths.

import { posix } from "node:path";
import { isComponent } from "../../components";
import { isTypeScript } from "../file-kinds";

/** Whether an importer may be written in TypeScript. A component's name does not tell. */
export const mayBeTyped = (importer: string): boolean => isTypeScript(importer) || isComponent(importer);

export const isRelative = (specifier: string): boolean => /^\.\.?(\/|$)/.test(specifier);

/** Without a bundler's query or fragment: `./a.js?worker`. A leading "#" is part of the name. */
export const withoutQuery = (specifier: string): string => specifier.replace(/(?<=.)[?#].*/, "");

/** A repository path; it starts with ".." when it leaves the repository. */
export function joinPath(folder: string, relative: string): string {
  const joined = posix.join(folder, relative).replace(/\/$/, "");
  return joined === "." ? "" : joined;
}

export interface PackagePath {
  name: string;
  /** As `exports` spells it: "." or "./deep/file". */
  subpath: string;
}

/** Undefined for a specifier that no package could be called. */
export function packagePathOf(specifier: string): PackagePath | undefined {
  const [, name, rest = ""] = /^((?:@[\w.-]+\/)?\w[\w.-]*)(\/.*)?$/.exec(specifier) ?? [];
  return name ? { name, subpath: `.${rest}` } : undefined;
}

/** What the "*" of a pattern stands for in a specifier: empty for an exact match, undefined for none. */
export function matchPattern(pattern: string, specifier: string): string | undefined {
  const [before = "", after] = pattern.split("*");
  if (after === undefined) return pattern === specifier ? "" : undefined;
  const fits =
    specifier.length >= before.length + after.length && specifier.startsWith(before) && specifier.endsWith(after);
  return fits ? specifier.slice(before.length, specifier.length - after.length) : undefined;
}

/** Specifiers that stand for paths. In both, "*" stands for any text. No targets means that we cannot tell where it leads. */
export interface Alias {
  pattern: string;
  targets: string[];
}

/** A bundler's alias covers a name and everything below it. */
export function prefixAliases(prefix: string, targets: string[]): Alias[] {
  const below = { pattern: `${prefix.replace(/\/$/, "")}/*`, targets: targets.map((target) => joinPath(target, "*")) };
  return [{ pattern: prefix, targets }, below];
}

/** The targets of each alias that fits, the most specific first. */
export function expand(aliases: readonly Alias[], specifier: string): { pattern: string; paths: string[] }[] {
  const fixedLength = ({ pattern }: Alias) => (pattern.includes("*") ? pattern.indexOf("*") : Number.MAX_SAFE_INTEGER);
  return aliases
    .filter(({ pattern }) => matchPattern(pattern, specifier) !== undefined)
    .sort((a, b) => fixedLength(b) - fixedLength(a) || b.pattern.length - a.pattern.length)
    .map(({ pattern, targets }) => {
      const filling = matchPattern(pattern, specifier) ?? "";
      return { pattern, paths: targets.map((target) => joinPath("", target.split("*").join(filling))) };
    });
}
