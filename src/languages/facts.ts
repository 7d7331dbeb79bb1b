// What one pass over a file yields. Everything here is plain data, cheap enough to gather for a whole repository.

export const LANGUAGE_IDS = ["python", "typescript", "javascript", "go", "rust", "java"] as const;
export type LanguageId = (typeof LANGUAGE_IDS)[number];

/** Offsets index `Facts.source` in UTF-16 units, end exclusive. Lines start at 1. */
export interface Span {
  start: number;
  end: number;
  line: number;
  endLine: number;
}

export interface Facts {
  path: string;
  language: LanguageId;
  source: string;
  /** The name in a Go file's package clause. */
  package?: string;
  /** Rust's `mod name;` items. `tested` says whether a test build has it, and is undefined where that depends. */
  modules?: { name: string; tested: boolean | undefined }[];
  /**
   * The first place where parsing failed; the other facts are then a best effort. `certain` is false when the fault
   * may be a gap in our grammar; with `unlessFlow`, only Flow could explain it.
   */
  syntaxError: { line: number; message: string; certain: boolean; unlessFlow?: true } | null;
  imports: Import[];
  exports: Exports;
  declarations: Declaration[];
  /** Every function, method and lambda, nested ones too, in source order. */
  functions: FunctionFact[];
  comments: Comment[];
  marks: Mark[];
}

export interface Import {
  /** As written: "..models", "./a.js", "net/http". */
  specifier: string;
  line: number;
  /** The local name of the whole module, if it is given one. */
  alias: string | null;
  names: ImportedName[];
  /** Takes or passes on every name: `from a import *`, `export * from`, a Go dot import. */
  star: boolean;
  /** `type`: never runs. `guarded`: its failure is expected, or it depends on a version or platform check. */
  context: "plain" | "type" | "guarded";
  /** Loaded when a function runs, or through `import()` or `require`, and not by a top-level statement. */
  deferred: boolean;
}

/** The name that stands for the module: `shop` after Python's `import shop.fees`, as after `import shop`. */
export const boundName = ({ alias }: Import): string | undefined => alias?.split(".", 1)[0];

export interface ImportedName {
  /** The module's name for it; "default" for a default import. */
  name: string;
  /** Null when it is reached as a member of the module (`json.loads`), or only passed on. */
  local: string | null;
  line: number;
  /** Go: the word before the dot. It means this import only if the package turns out to have that name. */
  qualifier?: string;
  /** Its absence is expected, or it is only a type. */
  context: Import["context"];
}

export interface Exports {
  /** What other files can take from this one, star imports aside. */
  names: string[];
  /** The file can make names that we cannot list: module `__getattr__`, `globals()` edits, computed CommonJS. */
  open: boolean;
}

/** A named thing that is not a function, at the top level or in a class. */
export interface Declaration {
  kind: "value" | "type" | "class";
  name: string;
  /** With the classes around it: "Config.DEFAULTS". */
  qualifiedName: string;
  span: Span;
  /** What a class extends or implements, as written. */
  bases: string[];
  /** See `FunctionFact.testOnly`. */
  testOnly?: boolean;
}

export interface FunctionFact {
  /** Its own name, or that of the variable or property it is given to. Empty for an anonymous function. */
  name: string;
  /** With the classes, receiver and named functions around it: "Journal.Save". Not always unique. */
  qualifiedName: string;
  /** The class or receiver type of a method. */
  owner: string | null;
  /** Index in `Facts.functions` of the function around it. */
  parent: number | null;
  /** With its decorators. */
  span: Span;
  /** Null for a signature with no body. */
  body: Span | null;
  parameters: string[];
  /** Decorators, annotations and attributes as dotted names, without arguments. */
  decorators: string[];
  /** Declared as not concrete: abstract, an overload, or a member of a protocol or interface. */
  abstract: boolean;
  documented: boolean;
  /** A test or test helper in a file that also holds the product's code, as Rust's `#[cfg(test)]` marks them. */
  testOnly?: boolean;
  /** What the body amounts to, comments and docstring aside. */
  shape: "empty" | "not_implemented" | "constant" | "code";
}

export interface Comment {
  /** Without its delimiters. */
  text: string;
  span: Span;
}

/** A construct that a rule may care about, noted in passing. */
export interface Mark {
  kind: "debugger" | "console" | "as_any" | "mutable_default" | "swallowed_error" | "unreachable";
  span: Span;
}

/** The facts of a file in which nothing has been found yet. */
export const blankFacts = (path: string, source: string): Omit<Facts, "language"> => ({
  path,
  source,
  syntaxError: null,
  imports: [],
  exports: { names: [], open: false },
  declarations: [],
  functions: [],
  comments: [],
  marks: [],
});
