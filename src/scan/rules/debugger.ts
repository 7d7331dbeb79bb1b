import { scopeAt } from "../file";
import { faultsAt } from "../marks";
import { commentsAround, wordsOf } from "../remarks";
import { inScripts, type Rule } from "../rule";

/** The project's own linter was told that this one is meant. */
const ALLOWED = /no-?debugger|\bT100\b|forgotten-debug|eslint-disable(-next)?-line\s*$/i;
const DEBUGGING = /debug(?!ger\b)|pdb(?!\.|\s*$)|break_?(on|at|point\w)|post_?mortem|set_?trace$/im;

export const debuggerStatement: Rule = {
  name: "debug.debugger",
  severity: "high",
  summary: "A breakpoint left in the code",
  why: "It stops the program and waits for a person who is not there.",
  limits:
    "It is medium in examples, and where the function or the condition around it says that it is for debugging. One that the project's linter is told to allow is left alone.",
  fix: "Remove the breakpoint.",
  examples: {
    python: {
      bad: "def total(order):\n    breakpoint()\n    return order.net + order.tax",
      good: "def total(order):\n    return order.net + order.tax",
    },
    ...inScripts({
      bad: "export function total(order) {\n  debugger;\n  return order.net + order.tax;\n}",
      good: "export function total(order) {\n  return order.net + order.tax;\n}",
    }),
    go: {
      bad: 'package orders\n\nimport "runtime"\n\nfunc Total(net, tax int) int {\n\truntime.Breakpoint()\n\treturn net + tax\n}',
      good: "package orders\n\nfunc Total(net, tax int) int {\n\treturn net + tax\n}",
    },
  },
  check(file) {
    if (file.role === "specimen") return [];
    return faultsAt(file, "debugger", (code, { span }) => {
      if (ALLOWED.test(wordsOf(commentsAround(file, span)))) return null;
      const nearby = file.lines().slice(Math.max(0, span.line - 4), span.line);
      const conditions = nearby.filter((line) => /^\W*(else |el)?if\b/.test(line));
      const isMeant = file.role === "example" || DEBUGGING.test([scopeAt(file, span.line), ...conditions].join("\n"));
      return { message: `\`${code}\` stops the program in a debugger.`, severity: isMeant ? "medium" : "high" };
    });
  },
};
