import type { Environment } from "../change/environment";
import type { Snapshot } from "../change/snapshot";
import type { Code } from "./code";
import type { Facts, Import } from "./facts";

export interface Language {
  facts(path: string, source: string): Facts;
  /** The same, parsing off the main thread. Worth it for many files at once. */
  factsAsync?(path: string, source: string): Promise<Facts>;
  /**
   * Quick facts that say which names the top level binds and where they come from, and little else. They are blind to
   * a fault elsewhere, so they show that a module has a name, and never that it lacks one.
   */
  outline?(path: string, source: string): Facts;
  /** Its parser leaves little in native memory, so reading many files needs no forced collections. */
  isLightOnMemory?: boolean;
  code(facts: Facts): Code;
  /** Absent for a language whose imports we do not follow. */
  resolver?(context: ResolverContext): Resolver;
}

export interface ResolverContext {
  snapshot: Snapshot;
  environment: Environment;
  /** Null for a file that is missing or was skipped. */
  facts(path: string): Facts | null;
  /** See `Language.outline`. */
  outline(path: string): Facts | null;
}

/** Only `missing` is proof of a fault. When in doubt, the answer is `unknown`. */
export type Resolution =
  /** `paths` is the module's file, or a package's files. */
  | { status: "found"; origin: "project"; paths: string[] }
  /** `environment`: a git-ignored, generated or virtual module. */
  | { status: "found"; origin: "standard" | "declared" | "environment" }
  /** Installed or locked, but only because something else pulls it in. */
  | { status: "found"; origin: "transitive"; package: string }
  | { status: "missing"; subtype: "unresolved_local" | "undeclared_package"; detail: string }
  /** With `doubt`, it is probably missing, but a declared package may provide it. */
  | { status: "unknown"; doubt?: string };

export type Lookup = { status: "found" | "unknown" } | { status: "missing" /** The names it has. */; known: string[] };

export interface NameUse {
  name: string;
  line: number;
}

export interface Resolver {
  resolve(from: string, imported: Import): Resolution;
  /** Whether the imported module has `name`, following star exports. */
  lookup(from: string, imported: Import, name: string): Lookup;
  /** Where files share names without imports: those of `names` that a file uses, and that provably nothing declares. */
  undefinedAmong?(from: string, names: readonly string[]): NameUse[];
  /** Words of which any file that imports `path` must contain one, so that a text search can find the candidates. */
  importWords(path: string): string[];
  /** The parts of a source that may be import statements, found without parsing. It narrows that search. */
  importText?(source: string): string;
}
