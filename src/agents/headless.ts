import { type Fields, fieldsOf } from "../core/fields";

/** How to put one question to an agent's command line, with no tools and no hooks. */
export interface JudgePreset {
  /** The first that is on PATH is used. */
  programs: string[];
  /** The program runs in an empty folder with these files in it, and reads the request from stdin. */
  invocation(answerSchema: object): { args: string[]; files?: Record<string, string> };
  /** Opens the agent's envelope, given the JSON values that it printed. Null when they are not its envelope. */
  unwrap(values: unknown[]): Unwrapped | null;
}

/** `answer` is the answer itself, or text that holds it. */
export type Unwrapped = { answer: unknown } | { error: string };

/** A wrapper may pass on the result's field alone. */
const isResult = ({ type, result, structured_output, decision }: Fields): boolean =>
  type === "result" || (!type && !decision && Boolean(structured_output ?? result));

/** The envelope of Claude Code and Cursor. With verbose output it is the last of many events. */
export function unwrapResult(values: unknown[]): Unwrapped | null {
  const envelope = values.map(fieldsOf).findLast(isResult);
  if (!envelope) return null;
  const { is_error, subtype = "success", result, errors, structured_output } = envelope;
  if (is_error === true || subtype !== "success") return { error: String(result || errors || subtype) };
  return { answer: structured_output ?? result };
}
