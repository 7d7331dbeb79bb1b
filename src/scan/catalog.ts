// The rules as people read about them: `rules`, `explain`, SARIF and docs/rules.md all come from here.

import { SEVERITIES, type Severity } from "../core/finding";
import { namesRule } from "../policy/matching";
import { SCAN_LANGUAGES, type ScanLanguage } from "./file";
import type { Example, Rule } from "./rule";
import { RULES } from "./rules";

/** One rule in one language. */
export interface Listing {
  id: string;
  language: ScanLanguage;
  rule: Rule;
  example: Example;
}

export const listingsOf = (rule: Rule): Listing[] =>
  SCAN_LANGUAGES.flatMap((language) => {
    const example = rule.examples[language];
    return example ? { id: `${language}.${rule.name}`, language, rule, example } : [];
  });

/** Every rule in every language, or those that a pattern names as the config would. */
export const listings = (pattern = "*"): Listing[] =>
  RULES.flatMap(listingsOf).filter(({ id }) => namesRule(pattern, id));

/** The worst severity among the rules that a pattern names. Other commands' rules are taken to be high. */
export function usualSeverity(pattern: string): Severity {
  const severities = listings(pattern).map(({ rule }) => rule.severity);
  return SEVERITIES.find((severity) => severities.includes(severity)) ?? "high";
}

/** Where an example's own file stands. */
export const EXAMPLE_PATHS: Record<ScanLanguage, string> = {
  python: "orders.py",
  typescript: "orders.ts",
  javascript: "orders.js",
  go: "orders/orders.go",
  text: "settings.yaml",
};

/** An example's files in reading order, each with its caption. */
export function examplePanels({ language, example }: Listing): { caption: string; code: string }[] {
  const path = EXAMPLE_PATHS[language];
  return [
    ...Object.entries(example.beside ?? {}).map(([name, code]) => ({ caption: `Given ${name}`, code })),
    ...(example.before ? [{ caption: `Before: ${path}`, code: example.before }] : []),
    { caption: `Bad: ${path}`, code: example.bad },
    { caption: `Good: ${path}`, code: example.good },
  ];
}
