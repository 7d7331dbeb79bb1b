import { type ScannedFile, scopeAt } from "../file";
import { faultsAt } from "../marks";
import { inScripts, type Rule } from "../rule";

const PROGRAM_PATH =
  /(^|\/)(bin|cli|cmd|commands?|scripts?|tools?|tasks|bench(marks?)?|release|\.\w+)\/|(^|\/|[._-])(cli|main|__main__|setup|build|config|log(ger|ging)?)\.\w+$/i;
const PROGRAM_SOURCE =
  /^#!|^if __name__ ==|^package main$|\b(process|sys|Bun|Deno)\.arg[vs]\b|\b(argparse|click|typer|commander|yargs)\b["'\s.]/m;
const PRINTER = /print|log|show|display|report|dump|debug|usage|help|main$/i;

/** Printing is the file's job, or already its habit. */
const prints = (file: ScannedFile): boolean =>
  PROGRAM_PATH.test(file.path) ||
  PROGRAM_SOURCE.test(file.source) ||
  (file.before()?.marks.some(({ kind }) => kind === "console") ?? false);

export const consoleOutput: Rule = {
  name: "debug.console",
  severity: "low",
  summary: "Debugging output left in library code",
  why: "It clutters the output of every program that uses the code, and can leak the data that it prints.",
  limits: "Command-line programs, scripts, tests, examples and files that printed before the change are left alone.",
  fix: "Remove it, or use the project's logger.",
  examples: inScripts({
    bad: "export function total(order) {\n  console.log(order);\n  return order.net + order.tax;\n}",
    good: "export function total(order) {\n  return order.net + order.tax;\n}",
  }),
  check(file) {
    if (file.role !== "product") return [];
    const faults = faultsAt(file, "console", (code, { span }) =>
      PRINTER.test(scopeAt(file, span.line)) ? null : { message: `\`${code}\` looks like debugging output.` },
    );
    return faults.length > 0 && prints(file) ? [] : faults;
  },
};
