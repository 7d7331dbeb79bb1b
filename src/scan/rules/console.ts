import { lineText, type ScannedFile, scopeAt } from "../file";
import { faultsAt } from "../marks";
import { inScripts, type Rule } from "../rule";

const PROGRAM_PATH =
  /(^|\/)(bin|cli|cmd|commands?|scripts?|tools?|tasks|bench(marks?)?|release|build|\.\w+)\/|(^|\/|[._-])(cli|main|__main__|setup|build|config|log(ger|ging)?)\.\w+$/i;
const PROGRAM_SOURCE =
  /^#!|^if __name__ ==|^package main$|\b(process|sys|Bun|Deno)\.arg[vs]\b|\b(argparse|click|typer|commander|yargs)\b["'\s.]/m;
const PRINTER = /print|log|show|display|report|dump|debug|usage|help|main$/i;
const PYTHON_DUMP = /^print\(([\w.]+\)$|.*(\b(debug|dbg|here)\b|=\}))/i;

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
  examples: {
    python: {
      bad: "def total(order):\n    print(order)\n    return order.net + order.tax",
      good: "def total(order):\n    return order.net + order.tax",
    },
    ...inScripts({
      bad: "export function total(order) {\n  console.log(order);\n  return order.net + order.tax;\n}",
      good: "export function total(order) {\n  return order.net + order.tax;\n}",
    }),
    go: {
      bad: "package orders\n\nfunc Total(net, tax int) int {\n\tprintln(net)\n\treturn net + tax\n}",
      good: "package orders\n\nfunc Total(net, tax int) int {\n\treturn net + tax\n}",
    },
  },
  check(file) {
    if (file.role !== "product") return [];
    const faults = faultsAt(file, "console", (code, { span }) =>
      isMeant(file, code, span.line) ? null : { message: `\`${code}\` looks like debugging output.` },
    );
    return faults.length > 0 && prints(file) ? [] : faults;
  },
};

function isMeant(file: ScannedFile, code: string, line: number): boolean {
  const scope = scopeAt(file, line);
  const isAskedFor = /\bif\b.*(debug|verbose|quiet)/i.test(lineText(file, line - 1) + lineText(file, line));
  // Python's print is also how a program talks, so only a bare dump inside a function counts.
  const talks = file.language === "python" && !(scope && PYTHON_DUMP.test(code));
  return PRINTER.test(scope) || isAskedFor || talks;
}
