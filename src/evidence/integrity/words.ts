// Cheap looks at text, which only decide what is worth parsing or how alike two tests read.

const WORD = /[\p{L}\p{N}_$]+/gu;

export const wordsIn = (text: string): string[] => text.match(WORD) ?? [];

export const countWord = (text: string, word: string): number => wordsIn(text).filter((each) => each === word).length;

/** "parsesHTTPDate" and "test_parses_http_date" both give parses, http and date. */
export function wordsOfTitle(title: string): string[] {
  const spaced = title.replace(/(\p{Ll}|\d)(\p{Lu})|(\p{Lu})(\p{Lu}\p{Ll})/gu, "$1$3 $2$4").replaceAll("_", " ");
  return wordsIn(spaced.toLowerCase()).filter((word) => !/^(test|should|it|the|an?)$/.test(word));
}
