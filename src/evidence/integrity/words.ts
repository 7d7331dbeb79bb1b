// Cheap looks at text, which only decide what is worth parsing or how alike two tests read.

import type { Span } from "../../languages/facts";
import type { Project } from "../../languages/project";

const WORD = /[\p{L}\p{N}_$]+/gu;

export const wordsIn = (text: string): string[] => text.match(WORD) ?? [];

/** A file's tokens, less some of its parts. */
export function tokensOutside(project: Project, path: string, parts: readonly { span: Span }[]): string[] {
  const whole = { start: 0, end: project.facts(path)?.source.length ?? 0, line: 1, endLine: Number.MAX_SAFE_INTEGER };
  return (
    project.code(path)?.tokens(
      whole,
      parts.map(({ span }) => span),
    ) ?? []
  );
}

/** The tokens of a Rust macro's rules, if the file defines it. */
export function macroIn(project: Project, path: string, name: string): string[] | undefined {
  const declared = path.endsWith(".rs") && project.facts(path)?.declarations.find((each) => each.name === name);
  return declared ? project.code(path)?.tokens(declared.span) : undefined;
}

export const countWord = (text: string, word: string): number => wordsIn(text).filter((each) => each === word).length;

/** "parsesHTTPDate" and "test_parses_http_date" both give parses, http and date. */
export function wordsOfTitle(title: string): string[] {
  const spaced = title.replace(/(\p{Ll}|\d)(\p{Lu})|(\p{Lu})(\p{Lu}\p{Ll})/gu, "$1$3 $2$4").replaceAll("_", " ");
  return wordsIn(spaced.toLowerCase()).filter((word) => !/^(test|should|it|the|an?)$/.test(word));
}

type Weight = (word: string) => number;

const total = (words: ReadonlySet<string>, weight: Weight): number =>
  [...words].reduce((sum, word) => sum + weight(word), 0);

/** How much of `part` is in `whole`, from 0 to 1. */
export const share = (part: ReadonlySet<string>, whole: ReadonlySet<string>, weight: Weight = () => 1): number =>
  total(part.intersection(whole), weight) / total(part, weight) || 0;

/** How much two sets have in common, from 0 to 1. */
export const overlap = (a: ReadonlySet<string>, b: ReadonlySet<string>, weight: Weight = () => 1): number =>
  (2 * total(a.intersection(b), weight)) / (total(a, weight) + total(b, weight)) || 0;
