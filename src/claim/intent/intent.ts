import { statSync } from "node:fs";
import { usageError } from "../../core/errors";
import { readInput } from "../../core/files";
import { agree } from "./agreement";

export type SourceName = "--intent" | "--intent-ticket" | "--intent-prompt" | "--session" | "acceptance goal";

export interface IntentSource {
  name: SourceName;
  text: string;
}

const CONFIDENCES = ["low", "medium", "high"] as const;
export type Confidence = (typeof CONFIDENCES)[number];

export interface Intent {
  /** The words of the first source; null when there is none. */
  goal_text: string | null;
  sources: SourceName[];
  agreement: "single source" | "consistent" | "divergent" | null;
  confidence: Confidence;
}

/** `sources` are in order of precedence. */
export function resolveIntent(sources: readonly IntentSource[]): Intent {
  const pairs = sources.flatMap((a, at) => sources.slice(at + 1).map((b) => [a, b] as const));
  const divergent = pairs.filter(([a, b]) => !agree(a.text, b.text));
  const groups: IntentSource[][] = [[]];
  for (const source of sources) groups.push(...groups.map((group) => [...group, source]));
  const agreeing = groups.filter((group) => !divergent.some((pair) => pair.every((source) => group.includes(source))));
  const largest = Math.min(CONFIDENCES.length, Math.max(...agreeing.map(({ length }) => length)));
  const together = divergent.length > 0 ? "divergent" : "consistent";
  return {
    goal_text: sources[0]?.text.replace(/^#+\s+/, "") ?? null,
    sources: sources.map(({ name }) => name),
    agreement: sources.length > 1 ? together : sources.length === 1 ? "single source" : null,
    confidence: CONFIDENCES[largest - (divergent.length > 0 ? 2 : 1)] ?? "low",
  };
}

export const withGoal = (given: readonly IntentSource[], goal: string | undefined): IntentSource[] =>
  goal ? [...given, { name: "acceptance goal", text: goal }] : [...given];

export const ticketOf = (given: readonly IntentSource[]): string | undefined =>
  given.find(({ name }) => name === "--intent-ticket")?.text;

const MAX_BYTES = 1 << 20;

function promptText(value: string): string {
  const mayBePath = value.length < 1024 && !value.includes("\n");
  const isFile = mayBePath && isReadable(value);
  // A mistyped file name must not become the intent.
  const namesFile = /^\S+\.(md|txt)$/i.test(value);
  return isFile || namesFile ? readInput(value, { what: "prompt", maxBytes: MAX_BYTES }) : value;
}

function isReadable(path: string): boolean {
  try {
    return !statSync(path).isDirectory();
  } catch {
    return false;
  }
}

/** What the command line says was asked for, in order of precedence. */
export function givenSources(flags: {
  intent?: string;
  "intent-ticket"?: string;
  "intent-prompt"?: string;
}): IntentSource[] {
  const { intent, "intent-ticket": ticket, "intent-prompt": prompt } = flags;
  const texts: [SourceName, string | undefined][] = [
    ["--intent", intent],
    ["--intent-ticket", ticket && readInput(ticket, { what: "ticket", maxBytes: MAX_BYTES })],
    ["--intent-prompt", prompt && promptText(prompt)],
  ];
  return texts.flatMap(([name, text]) => {
    if (text === undefined) return [];
    if (text.trim() === "") throw usageError(`${name} is empty`, "Say what the change must do, or leave the flag out.");
    return { name, text: text.trim() };
  });
}
