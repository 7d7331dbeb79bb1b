// The closer look at a file: tests, and bodies lowered to one small tree. Made on demand, the same in every language.

import type { FunctionFact, Span } from "./facts";
import type { Project } from "./project";

export interface Code {
  /** In source order, with those that would not be collected. */
  tests(): Test[];
  steps(fn: FunctionFact): Step[];
  /** The statements outside functions. Class-level values appear as assignments to "Class.name". */
  topLevel(): Step[];
  /** A span's tokens, less the spans in `except`. Comments, docstrings, layout and quote style leave no trace. */
  tokens(span: Span, except?: readonly Span[]): string[];
  /** Each use of a bare name, outside import statements. A pytest parameter uses the fixture of that name. */
  references(): { name: string; at: number }[];
  /** What could be cut from the file if nothing used it. Never anything that acts by merely being there. */
  removables(): Removable[];
  /** The source without these parts, still well-formed. */
  without(parts: readonly Removable[]): string;
  /** The source with these functions disabled at their first statement. It must compile whenever the original did. */
  knockOut(targets: readonly KnockOut[]): string;
}

export interface Removable {
  kind: "test" | "import" | "declaration";
  /** A test's id, or the local name that the part binds. */
  name: string;
  span: Span;
}

/** What a knocked-out function throws or panics with. */
export const KNOCK_OUT_MESSAGE = "shipmoor knock-out";

export interface KnockOut {
  fn: FunctionFact;
  /** `empty` returns the language's empty value, or panics where none can be written. */
  mode: "empty" | "throw";
  /** Leaves it whole during loading and set-up, in a language whose runners can tell it when those are over. */
  insideTests?: boolean;
}

export interface Test {
  /** `path::Group::name`. A table is one test, and so is a Go test with its subtests. */
  id: string;
  path: string;
  /** The classes, describe blocks or modules around it, outermost first. */
  groups: string[];
  /** As written; a computed title keeps its placeholders (`%s`, `$name`, `${x}`). */
  name: string;
  /** The runner will report other names: the title or a group's is computed. */
  dynamic: boolean;
  /** With its decorators. */
  span: Span;
  /** Why the runner would not find it under default settings, if it would not. */
  uncollected: "shadowed" | "name" | "nested" | "build_tag" | null;
  /** From its own marks, its groups' and the file's. Skips made by a call in the body are `Call.role`. */
  skips: Skip[];
  /** The places at which the project has bound the function that declares it, or a group's, to a skip. */
  skippedIn?(project: Project): { path: string; line: number }[];
  /** Set when only other files can tell whether it is a test at all. `Project.tests` asks. */
  isTestIn?(project: Project): boolean;
  /** It, or a group around it, has `.only`. */
  only: boolean;
  /** Other marks and tags, by which config can deselect it. */
  labels: string[];
  parameters: string[];
  /** Rows given by a decorator or `.each`. A loop over a table inside the body is in `steps`. */
  tables(): Table[];
  steps(): Step[];
  /** What runs around it: `setUp`, `beforeEach`, mocking decorators. Fixtures are found by `parameters`. */
  setup(): Step[];
}

export interface Skip {
  kind: "skip" | "expected_failure";
  /** Null when unconditional. */
  condition: Expr | null;
  line: number;
}

export interface Table {
  names: string[];
  /** Usually a list, or the name of one. */
  rows: Expr;
}

export type Step = { line: number } & (
  | { kind: "call"; call: Call }
  | Check
  | { kind: "assign"; targets: string[]; value: Expr }
  | { kind: "branch"; condition: Expr; steps: Step[]; otherwise: Step[] }
  | { kind: "loop"; targets: string[]; over: Expr | null; steps: Step[] }
  | { kind: "try"; steps: Step[]; handlers: Handler[]; always: Step[] }
  | { kind: "return"; value: Expr | null }
  | { kind: "throw"; value: Expr | null }
  /**
   * `label` is "break", "continue", "with", "defer" and so on, or empty. "unstarted" makes a coroutine or a generator and
   * drops it. A nested function is an `assign`.
   */
  | { kind: "other"; label: string; values: Expr[]; steps: Step[] }
);

export interface Handler {
  /** The exception types as written; none when it catches everything. */
  catches: string[];
  steps: Step[];
}

export type CheckKind =
  | "equal"
  | "approximate"
  | "compare"
  | "contains"
  | "matches"
  | "type"
  | "truthy"
  | "nullish"
  | "throws"
  | "snapshot"
  | "called"
  | "fail"
  | "other";

/**
 * An assertion, in whatever style it was written: `assert a == b`, `assertEqual(a, b)`, `expect(a).toBe(b)` and
 * `if a != b { t.Fatal() }` are all `equal` with subject a and expected b. `assert a and b` is two checks.
 */
export interface Check {
  kind: "check";
  check: CheckKind;
  /** The matcher, function or operator as written. */
  how: string;
  negated: boolean;
  /** For `throws`, the code that must throw, as a `function`. Null for `fail`. */
  subject: Expr | null;
  /** For `throws`, the exception type. */
  expected: Expr | null;
  /** The allowed difference of `approximate` (larger is looser), or the message pattern of `throws`. */
  qualifier: Expr | null;
  /** False only when the check is asynchronous and nothing waits for it, or it is never completed: `expect(a)`. */
  awaited: boolean;
}

/** `text` is the expression's tokens, so equal texts mean equal code. `await`, casts and parentheses are looked through. */
export type Expr = { text: string } & (
  | { kind: "literal"; value: string | number | boolean | null }
  /** A name or dotted path of names: "rates.MAX_GRAMS". */
  | { kind: "name"; name: string }
  /** A property of something that is not a plain name. */
  | { kind: "member"; object: Expr; property: string }
  | Omit<Call, "text">
  /** A list, tuple, set, map or struct literal. `keys` lines up with `items`, and is null where there is no key. */
  | { kind: "collection"; items: Expr[]; keys: (Expr | null)[] }
  /** `and`, `or`, `not`, `==`, `!=`, `in`, `index` and `slice` are spelled so in every language; others as written. */
  | { kind: "operator"; operator: string; operands: Expr[] }
  | { kind: "function"; parameters: string[]; steps: Step[] }
  | { kind: "other"; parts: Expr[] }
);

export interface Call {
  kind: "call";
  text: string;
  callee: Expr;
  /** The callee's last name: "loads" in `json.loads(x)`. */
  name: string;
  args: Expr[];
  keywords: Record<string, Expr>;
  /**
   * What the call is known to do. `skip` skips the running test; `exit` ends the process; `mock` replaces code;
   * `subtest` runs its function argument as a test; `inspect` looks at names, files or source text and not at
   * behaviour (`hasattr`, `callable`, `typeof`, `inspect.getsource`, `reflect.TypeOf`); `read` opens, reads or
   * looks for a file.
   */
  role: "skip" | "exit" | "mock" | "subtest" | "inspect" | "read" | null;
}

export const testId = (path: string, names: readonly string[]): string => [path, ...names].join("::");

export const pathOfTest = (id: string): string => id.split("::", 1)[0] as string;
