// A shell script as plain data: what is written, with nothing expanded.

export type Part =
  | { kind: "text"; text: string }
  /** `fallback` is the word in `${name:-word}`. */
  | { kind: "variable"; name: string; fallback: Word | null; quoted: boolean }
  /** A substitution, arithmetic or any other expansion whose value only running it would tell. */
  | { kind: "computed"; source: string; statements: Statement[] };

export type Word = Part[];

export interface Redirect {
  /** Null when left to the operator's default. */
  descriptor: number | null;
  /** As written: ">", ">>", "&>", ">&", "<", "<<" and so on. */
  operator: string;
  target: Word;
}

export interface Assignment {
  name: string;
  value: Word;
}

export type Body =
  /** With no words, the assignments are the shell's own. */
  | { kind: "command"; assignments: Assignment[]; words: Word[] }
  | { kind: "subshell" | "group"; statements: Statement[] }
  /** `if`, `case` or a loop. Its `statements` may run once, often or never. */
  | { kind: "branch"; conditions: Statement[]; statements: Statement[] }
  | { kind: "function"; name: string; statements: Statement[] };

export type Joiner = ";" | "&&" | "||" | "|";

export interface Statement {
  /** How it is joined to the statement before it. */
  joiner: Joiner;
  body: Body;
  redirects: Redirect[];
  negated: boolean;
  /** An `&` follows it, which sends its whole chain to the background. */
  background: boolean;
  /** From 1. */
  line: number;
}

export interface Script {
  statements: Statement[];
  /** False when part of it did not parse. The statements are then a best effort. */
  wellFormed: boolean;
}
