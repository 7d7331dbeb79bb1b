import type { Severity } from "../core/finding";
import type { ScanLanguage, ScannedFile } from "./file";

export interface Rule {
  /** Its id, less the language. */
  name: string;
  /** The worst that it reports, and what a fault gets unless it says otherwise. */
  severity: Severity;
  summary: string;
  why: string;
  /** When it lowers the severity or keeps quiet. */
  limits: string;
  fix: string;
  /** It covers the languages that it has examples for. */
  examples: Partial<Record<ScanLanguage, Example>>;
  /** The files that it reads: by default, only those that the change touches. */
  reads?: readonly ("touched" | "untouched")[];
  /** What it finds depends on more than the lines around the fault, so unedited lines can hold a new one. */
  looksAfar?: boolean;
  check(file: ScannedFile): Fault[] | Promise<Fault[]>;
}

/** Two ways to write one file: the rule fires on `bad`, and no rule fires on `good`. */
export interface Example {
  /** Other files of the project. */
  beside?: Record<string, string>;
  /** The file before the change, unless it is new. */
  before?: string;
  bad: string;
  good: string;
}

export interface Fault {
  line: number;
  /** A suppression on any line from `line` to this one silences it. */
  endLine?: number;
  message: string;
  /** What it is about, in words that stay the same when the code moves. Without any, the code around it serves. */
  identity?: string;
  severity?: Severity;
  subtype?: string;
  /** In place of the rule's. */
  fix?: string;
  evidence?: Record<string, unknown>;
}

/** An example that reads the same in TypeScript and JavaScript. */
export const inScripts = (example: Example): Rule["examples"] => ({ typescript: example, javascript: example });
