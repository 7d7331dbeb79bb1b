// Expands the `macro_rules!` of a file that make tests, so that each test is seen as if it were written out.

import {
  childOfKind,
  childrenOf,
  field,
  fieldText,
  findKinds,
  isComment,
  kindOf,
  type Node,
} from "../tree-sitter/nodes";

/** What each `$name` took. Under a repetition, its `rounds` have that. */
interface Bindings {
  names: Map<string, { tokens: Node[]; isExpression: boolean }>;
  rounds: Bindings[];
}

const ONE_TOKEN = /^(ident|tt|block|lifetime)$/;
/** All that the language lets follow a fragment of any length. */
const ENDS_FRAGMENT = /^(,|;|=>)$/;

const tokensOf = (tree: Node | null | undefined): Node[] => tree?.children().filter((each) => !isComment(each)) ?? [];
const inside = (tree: Node | null | undefined): Node[] => tokensOf(tree).slice(1, -1);

/** The parts of `$( body ) separator *`. The grammar gives the separator no node. */
function repetitionOf(node: Node): { body: Node[]; separator: string } {
  const text = node.text();
  return { body: tokensOf(node).slice(2, -2), separator: text.slice(text.lastIndexOf(")") + 1, -1).trim() };
}

/** Where in `input` a pattern ends, or null when it does not fit. */
function match(pattern: readonly Node[], input: readonly Node[], start: number, into: Bindings): number | null {
  let at: number | null = start;
  for (const part of pattern) at = at === null ? null : matchPart(part, input, at, into);
  return at;
}

function matchPart(part: Node, input: readonly Node[], at: number, into: Bindings): number | null {
  const [kind, token] = [kindOf(part), input[at]];
  if (kind === "token_repetition_pattern") return matchRounds(part, input, at, into);
  if (!token) return null;
  if (kind === "token_tree_pattern") return kindOf(token) === "token_tree" && fits(part, token, into) ? at + 1 : null;
  if (kind !== "token_binding_pattern") return part.text() === token.text() ? at + 1 : null;
  const type = fieldText(part, "type");
  const next = ONE_TOKEN.test(type) ? at + 1 : input.findIndex((each, i) => i >= at && ENDS_FRAGMENT.test(each.text()));
  const end = next === -1 ? input.length : next;
  into.names.set(fieldText(part, "name"), { tokens: input.slice(at, end), isExpression: type === "expr" });
  return end > at ? end : null;
}

function matchRounds(part: Node, input: readonly Node[], start: number, into: Bindings): number {
  const { body, separator } = repetitionOf(part);
  let end = start;
  for (let at = start; ; at = separator ? end + 1 : end) {
    const round: Bindings = { names: new Map(), rounds: [] };
    const next = match(body, input, at, round);
    if (next === null || next === at) return end;
    into.rounds.push(round);
    end = next;
    if (separator && input[end]?.text() !== separator) return end;
  }
}

function fits(pattern: Node | null, tree: Node | undefined, into: Bindings): boolean {
  const input = inside(tree);
  return match(inside(pattern), input, 0, into) === input.length;
}

/** On one line, as the source has them apart or together. */
const spell = (tokens: readonly Node[], each: (token: Node) => string): string =>
  tokens
    .map((token, at) => (tokens[at - 1]?.range().end.index === token.range().start.index ? "" : " ") + each(token))
    .join("");

const written = (token: Node): string =>
  kindOf(token) === "token_tree" ? spell(tokensOf(token), written) : token.text();

function transcribe(token: Node, { names, rounds }: Bindings): string {
  const kind = kindOf(token);
  if (kind === "token_tree") return spell(tokensOf(token), (inner) => transcribe(inner, { names, rounds }));
  if (kind === "token_repetition") {
    const { body, separator } = repetitionOf(token);
    const used = findKinds(token, ["metavariable"]).map((name) => name.text());
    return rounds
      .filter((round) => used.some((name) => round.names.has(name)))
      .map((round) =>
        spell(body, (inner) => transcribe(inner, { ...round, names: new Map([...names, ...round.names]) })),
      )
      .join(separator);
  }
  const bound = names.get(token.text());
  if (!bound) return token.text() === "$crate" ? "crate" : token.text();
  const text = spell(bound.tokens, written);
  return bound.isExpression && bound.tokens.length > 1 ? `(${text})` : text;
}

export interface Expansion {
  invocation: Node;
  source: string;
}

export function testMacrosIn(root: Node): Expansion[] {
  const makers = findKinds(root, ["macro_definition"]).filter((node) => /test\s*\]/.test(node.text()));
  if (makers.length === 0) return [];
  const isItem = (node: Node) => !node.ancestors().some((around) => kindOf(around) === "function_item");
  return findKinds(root, ["macro_invocation"]).flatMap((invocation) => {
    const maker = makers.findLast((node) => fieldText(node, "name") === fieldText(invocation, "macro"));
    for (const rule of maker && isItem(invocation) ? childrenOf(maker) : []) {
      const bindings: Bindings = { names: new Map(), rounds: [] };
      if (kindOf(rule) !== "macro_rule" || !fits(field(rule, "left"), childOfKind(invocation, "token_tree"), bindings))
        continue;
      return { invocation, source: spell(inside(field(rule, "right")), (token) => transcribe(token, bindings)) };
    }
    return [];
  });
}
