import { sha256 } from "../core/hash";
import { maskSecrets } from "../core/secrets";
import { clip, listSome } from "../core/text";
import { type excerpter, type Omission, sizeInRequest } from "./excerpt";
import { systemPrompt } from "./prompts";
import type { Focus } from "./relevance";

/** About 30,000 tokens, which local models can take too. */
export const MAX_REQUEST_BYTES = 100 << 10;
const BLOCK_CHARS = 6_000;
const LEFT_OUT_CHARS = 1_000;
/** For the list of what was left out, the fences and the JSON around the messages. */
const RESERVED_BYTES = 6 * LEFT_OUT_CHARS + 1_000;

export interface Prompt {
  /** What to look for. */
  task: string;
  /** Untrusted texts by their title. Empty ones are dropped. */
  facts: Record<string, string>;
  /** The closing line. */
  question: string;
  focus: Focus;
}

/** Control characters are six bytes each in JSON, and say nothing to a model. */
const bounded = (text: string, chars: number): string =>
  clip(
    maskSecrets(text)
      .replace(/[^\P{Cc}\t\n]/gu, " ")
      .toWellFormed(),
    chars,
  );

function describe(omissions: Omission[]): string {
  const each = omissions.map(({ path, reason, lines }) => `${path} (${lines ? `${lines} lines, ` : ""}${reason})`);
  return bounded(listSome(each, 15), LEFT_OUT_CHARS);
}

/** The JSON for a judge's stdin, never over the limit, and what had to be left out of it. */
export function requestFor(
  { task, facts, question, focus }: Prompt,
  excerptOf: ReturnType<typeof excerpter>,
): { request: string; left_out: Omission[] } {
  const system = systemPrompt(task);
  const given = Object.entries(facts).map(([title, text]) => [title, bounded(text, BLOCK_CHARS)]);
  const room = MAX_REQUEST_BYTES - RESERVED_BYTES - sizeInRequest([system, ...given.flat(), question].join("\n"));
  const { text, left_out } = excerptOf(focus, room);
  // The diff comes first, so that a provider can cache it across the questions about one change.
  const blocks = [["DIFF", maskSecrets(text)], ["NOT SHOWN", describe(left_out)], ...given];
  const fenced = blocks.flatMap(([title = "", body]) => (body ? [fence(title, body)] : []));
  const messages = [
    { role: "system", content: system },
    { role: "user", content: [...fenced, question].join("\n\n") },
  ];
  return { request: `${JSON.stringify({ messages })}\n`, left_out };
}

/** A text cannot contain its own hash, so it cannot close its fence. */
function fence(title: string, body: string): string {
  const mark = sha256(body).slice(0, 16);
  return `<<<${title} ${mark}\n${body}\n${mark}>>>`;
}
