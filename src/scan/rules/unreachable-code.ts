import { faultsAt } from "../marks";
import { inScripts, type Rule } from "../rule";

export const unreachableCode: Rule = {
  name: "quality.unreachable_code",
  severity: "medium",
  summary: "Code after a return, throw, break or continue",
  why: "An early exit was put in front of the real code, or an edit left the old version behind. Either way, it never runs.",
  limits: "Hoisted declarations, the yield of an empty generator, examples and fixtures are left alone.",
  fix: "Remove the early exit, or the code after it.",
  examples: {
    python: {
      bad: "def total(order):\n    return 0\n    return order.net + order.tax",
      good: "def total(order):\n    return order.net + order.tax",
    },
    ...inScripts({
      bad: "export function total(order) {\n  return 0;\n  return order.net + order.tax;\n}",
      good: "export function total(order) {\n  return order.net + order.tax;\n}",
    }),
    go: {
      bad: "package orders\n\nfunc Total(net, tax int) int {\n\treturn 0\n\tnet += tax\n\treturn net\n}",
      good: "package orders\n\nfunc Total(net, tax int) int {\n\treturn net + tax\n}",
    },
  },
  check(file) {
    if (file.role === "specimen" || file.role === "example") return [];
    return faultsAt(file, "unreachable", (code) => ({ message: `\`${code}\` can never run.` }));
  },
};
