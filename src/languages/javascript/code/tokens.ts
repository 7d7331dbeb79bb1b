// The parser gives no tokens. Its tree says where strings, templates, patterns and comments are; what lies between
// them is only words and punctuation.

import { oneLine } from "../../../core/text";
import { contains, countWhile, type Range } from "../../spans";
import type { Node } from "../ast";
import type { Tree } from "../tree";

export interface Token extends Range {
  text: string;
}

const WORD_OR_PUNCTUATION =
  /[\p{ID_Continue}$#]+|\.\.\.|=>|[=!]==?|\+\+|--|\?\.|(?:\*\*|&&|\|\||\?\?|[-+*/%&|^<>])=?|\S/gu;

function literalText(node: Node & { value: unknown }, written: string): string {
  if (typeof node.value === "number") return String(node.value);
  if (typeof node.value !== "string") return written;
  const isPlainKey = node.parent?.type === "Property" && node.parent.key === node && !node.parent.computed;
  return isPlainKey && /^[A-Za-z_$][\w$]*$/.test(node.value) ? node.value : JSON.stringify(node.value);
}

function templateTokens({ start, end, quasis, expressions }: Extract<Node, { type: "TemplateLiteral" }>): Token[] {
  if (expressions.length === 0)
    return [{ start, end, text: JSON.stringify(quasis[0]?.value.cooked ?? quasis[0]?.value.raw) }];
  return quasis.map(({ value }, index) => ({
    start: expressions[index - 1]?.end ?? start,
    end: expressions[index]?.start ?? end,
    text: `\`${value.raw}\``,
  }));
}

/** The stretches that are not words and punctuation. Those that leave no trace have no text. */
function opaqueTokens(tree: Tree): Token[] {
  const token = ({ start, end }: Range, text: string): Token => ({ start, end, text });
  return [
    ...tree.comments.map((comment) => token(comment, "")),
    ...tree.all("Literal").map((node) => token(node, literalText(node, tree.slice(node)))),
    ...tree.all("TemplateLiteral").flatMap(templateTokens),
    ...tree.all("JSXText").map((node) => token(node, oneLine(node.value))),
  ].sort((a, b) => a.start - b.start);
}

export function lex(tree: Tree): Token[] {
  const { source } = tree;
  const tokens: Token[] = [];
  let at = 0;
  for (const opaque of [...opaqueTokens(tree), { start: source.length, end: source.length, text: "" }]) {
    for (const { 0: text, index } of source.slice(at, opaque.start).matchAll(WORD_OR_PUNCTUATION)) {
      tokens.push({ start: at + index, end: at + index + text.length, text });
    }
    if (opaque.text) tokens.push(opaque);
    at = Math.max(at, opaque.end);
  }
  return tokens;
}

/** The index of the first token that starts at or after `offset`. */
export const indexFrom = (tokens: readonly Token[], offset: number): number =>
  countWhile(tokens, ({ start }) => start < offset);

/** The parentheses that formatters add and remove: around a lone parameter, and a value that spans lines. */
function optionalParentheses(tree: Tree, tokens: readonly Token[]): Set<Token> {
  const wrapped: (Node | null | undefined)[] = [
    ...tree.all("ReturnStatement").map(({ argument }) => argument),
    ...tree.all("VariableDeclarator").map(({ init }) => init),
    ...tree.all("ArrowFunctionExpression").flatMap(({ params, body }) => [params[0], body]),
  ];
  const pairs = wrapped.flatMap((node) => {
    const [open, close] = node ? [tokens[indexFrom(tokens, node.start) - 1], tokens[indexFrom(tokens, node.end)]] : [];
    return open?.text === "(" && close?.text === ")" ? [open, close] : [];
  });
  return new Set(pairs);
}

export interface TokenReader {
  tokens(span: Range, except?: readonly Range[]): string[];
  /** The tokens, a space apart. */
  text(span: Range): string;
}

/** Reads spans as tokens, without the ones that are a matter of style. */
export function tokenReader(tree: Tree): TokenReader {
  const all = lex(tree);
  const optional = optionalParentheses(tree, all);
  const isTrailingComma = (index: number) => all[index]?.text === "," && /^[)\]}>]$/.test(all[index + 1]?.text ?? "");
  const tokens = all.filter((token, index) => token.text !== ";" && !optional.has(token) && !isTrailingComma(index));
  // Expressions nest, and each has its text. So the file's is joined once, and theirs are cut from it.
  const joined = tokens.map(({ text }) => text).join(" ");
  const offsets = [0];
  for (const [at, { text }] of tokens.entries()) offsets.push((offsets[at] as number) + text.length + 1);
  const offsetAt = (place: number): number => offsets[indexFrom(tokens, place)] as number;
  return {
    tokens: (span, except = []) =>
      tokens
        .slice(indexFrom(tokens, span.start), indexFrom(tokens, span.end))
        .filter((token) => !except.some((hole) => contains(hole, token)))
        .map(({ text }) => text),
    text: ({ start, end }) => joined.slice(offsetAt(start), Math.max(0, offsetAt(end) - 1)),
  };
}
