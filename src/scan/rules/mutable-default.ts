import { faultsAt } from "../marks";
import type { Rule } from "../rule";

export const mutableDefault: Rule = {
  name: "quality.mutable_default",
  severity: "medium",
  summary: "A list, dict or set as a parameter's default",
  why: "Python makes the default once, so what one call puts in it is still there in the next.",
  limits: "Tests, examples and fixtures are left alone.",
  fix: "Default to None, and make the value inside the function.",
  examples: {
    python: {
      bad: "def add(item, cart=[]):\n    cart.append(item)\n    return cart",
      good: "def add(item, cart=None):\n    return [*(cart or []), item]",
    },
  },
  check(file) {
    if (file.role !== "product") return [];
    return faultsAt(file, "mutable_default", (code) => ({
      message: `The default \`${code}\` is shared by every call.`,
      identity: code,
    }));
  },
};
