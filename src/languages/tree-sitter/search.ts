// A tree is searched once, natively: each node that crosses into JavaScript costs more than parsing it did.

import type { Rule } from "@ast-grep/napi";
import type { Node } from "./nodes";

export interface Sought {
  kind: string;
  /** A further condition on the node. */
  where?: Rule;
  /** Matches any text that has such a node. Handing a rule to the search is not free, so one with no chance is left out. */
  hint?: RegExp;
}

export interface Found {
  node: Node;
  kind: string;
}

export const ofKinds = (kinds: readonly string[]): Sought[] => kinds.map((kind) => ({ kind }));

/** Those that `text` may hold. */
export const hintedAt = <T extends Sought>(text: string, sought: readonly T[]): T[] =>
  sought.filter(({ hint }) => hint?.test(text) ?? true);

/** In source order. */
export function search(root: Node, sought: readonly Sought[], faults: Rule[]): Node[] {
  const rules: Rule[] = sought.map(({ kind, where }) => ({ kind, ...where }));
  // A node is tried against each rule of a group that names its kind, so common kinds are best kept in small groups.
  const groups = Map.groupBy(rules, (rule) => rule.regex === undefined);
  return root.findAll({ rule: { any: [faults, ...groups.values()].map((any) => ({ any })) } });
}
