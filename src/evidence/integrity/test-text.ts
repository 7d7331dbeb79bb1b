// A test as it is written, what it imports and how it acts, in forms that can be compared.

import type { Test } from "../../languages/code";
import { boundName, type Import } from "../../languages/facts";
import type { Project } from "../../languages/project";
import { liveChecks } from "./trace/model";
import { traceOf } from "./trace/trace";
import { claimOf } from "./trace/values";

export const sourceOf = (project: Project, { path, span }: Test): string =>
  project.facts(path)?.source.slice(span.start, span.end) ?? "";

/** Its source, less its name and layout. */
export const bodyOf = (project: Project, test: Test): string =>
  sourceOf(project, test).replace(test.name, "").replace(/\s+/g, "");

/** Its code, less its name, its comments and the way in which its strings are quoted and escaped. */
export function tokensOf(project: Project, { path, span, name }: Test): string[] {
  const tokens = project.code(path)?.tokens(span) ?? [];
  const title = tokens.findIndex((token) => token === name || token === JSON.stringify(name));
  return tokens.filter((_, at) => at !== title);
}

/** All that a test does and checks. Null for one that checks nothing, which would equal too many others. */
export function conductOf(project: Project, test: Test): string | null {
  const trace = traceOf(project, test);
  const claims = liveChecks(trace).map(claimOf);
  return claims.length === 0 ? null : [...claims, ...trace.calls.map(({ text }) => text)].join("\n");
}

/** The imports of its file that bind one of these words. */
export const importsUsedBy = (project: Project, { path }: Test, words: ReadonlySet<string>): Import[] =>
  (project.facts(path)?.imports ?? []).filter((each) =>
    [boundName(each), ...each.names.map(({ local }) => local)].some((name) => name && words.has(name)),
  );

/** The project's own files behind an import. */
export function filesOf(project: Project, from: string, imported: Import): string[] {
  const resolved = project.resolve(from, imported);
  return resolved.status === "found" && resolved.origin === "project" ? resolved.paths : [];
}
