import { faultsAt } from "../marks";
import { commentsAround } from "../remarks";
import type { Rule } from "../rule";

export const asAny: Rule = {
  name: "trust.as_any",
  severity: "low",
  summary: "A cast to any with no reason given",
  why: "The cast ends the type error, and leaves the mistake that caused it.",
  limits: "A cast with a comment on or above its line is left alone, and so are tests and examples.",
  fix: "Give the value its real type, or say in a comment why it cannot have one.",
  examples: {
    python: {
      bad: "from typing import Any, cast\n\n\ndef total(order: object) -> int:\n    return cast(Any, order).total",
      good: 'def total(order: dict[str, int]) -> int:\n    return order["total"]',
    },
    typescript: {
      bad: "export const total = (order: object) => (order as any).total;",
      good: "export const total = (order: { total: number }) => order.total;",
    },
  },
  check(file) {
    if (file.role !== "product") return [];
    return faultsAt(file, "as_any", (_, { span }) =>
      commentsAround(file, span).length > 0 ? null : { message: "A cast to any switches type checking off." },
    );
  },
};
