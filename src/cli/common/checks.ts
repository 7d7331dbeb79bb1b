import type { NamedCheck } from "../../core/check";
import { oneLine } from "../../core/text";
import { say } from "../print";

const MARKS = { passed: "✓", warning: "!", failed: "✗" };

/** Prints a verdict, then a line for each check with its fix below it. */
export function sayChecks(verdict: string, checks: readonly NamedCheck[]): void {
  const width = Math.max(...checks.map(({ name }) => name.length));
  const lines = checks.flatMap(({ name, status, message, fix }) => [
    `  ${MARKS[status]} ${name.padEnd(width)}  ${oneLine(message)}`,
    ...(fix ? [`    ${" ".repeat(width)}  → ${oneLine(fix)}`] : []),
  ]);
  say([verdict, "", ...lines].join("\n"));
}
