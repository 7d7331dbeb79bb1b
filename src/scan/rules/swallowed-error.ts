import { faultsAt } from "../marks";
import { commentsOn, saysUnfinished, wordsOf } from "../remarks";
import { inScripts, type Rule } from "../rule";

export const swallowedError: Rule = {
  name: "error.swallowed",
  severity: "medium",
  summary: "A broad catch, or a Go err branch, that does nothing",
  why: "It is the quickest way to make an error go away. The failure still happens, and now nobody hears of it.",
  limits: "A catch of a narrow type is left alone, and so is one with a comment that gives the reason, and test code.",
  fix: "Handle the error or pass it on. If it really does not matter, say why in a comment.",
  examples: {
    python: {
      bad: "def save(order):\n    try:\n        order.write()\n    except Exception:\n        pass",
      good: "def save(order):\n    try:\n        order.write()\n    except TimeoutError:\n        order.queue()",
    },
    ...inScripts({
      bad: "export function save(order) {\n  try {\n    order.write();\n  } catch {}\n}",
      good: "export function save(order) {\n  try {\n    order.write();\n  } catch {\n    order.queue();\n  }\n}",
    }),
    go: {
      bad: "package orders\n\nfunc Save(write func() error) error {\n\tif err := write(); err != nil {\n\t}\n\treturn nil\n}",
      good: "package orders\n\nfunc Save(write func() error) error {\n\treturn write()\n}",
    },
  },
  check(file) {
    if (file.role !== "product") return [];
    return faultsAt(file, "swallowed_error", (_, { span }) => {
      const remarks = wordsOf(commentsOn(file, span));
      return remarks && !saysUnfinished(remarks)
        ? null
        : { message: "The error is caught, and nothing is done about it." };
    });
  },
};
