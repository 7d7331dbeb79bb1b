import { type Fields, fieldsOf } from "../core/fields";

/** Text that a transcript records on the user's side. */
export interface UserText {
  texts: string[];
  /** Also holds what the agent injects, so it counts only in a transcript that has nothing better. */
  fallback?: boolean;
}

/** Reads one record of an agent's transcript. Null for anything but a turn of that agent's user. */
export type TurnReader = (record: Fields) => UserText | null;

/** The texts of a message's content, which is a string or a list of typed blocks. */
export function textsOf(content: unknown): string[] {
  if (typeof content === "string") return [content];
  return (Array.isArray(content) ? content : [])
    .map(fieldsOf)
    .flatMap(({ type, text }) => (typeof text === "string" && /^(input_)?text$/i.test(String(type)) ? [text] : []));
}

/** Agents wrap what they inject in tags such as <system-reminder>. HTML that a user pastes has no "-" or "_". */
const INJECTED_TAG = /^<([a-z]+(?:[-_][a-z]+)+|timestamp)(?:\s[^>]*)?>/;
export const OUR_FEEDBACK = "[shipmoor-harness]";

/** Claude Code also appends these to what the user typed. */
const REMINDER = /<system-reminder>.*?<\/system-reminder>/gs;

/** A text without the blocks injected into it. Empty when it is not the user's at all. */
export function ownWords(text: string): string {
  let rest = text.replace(REMINDER, "").trim();
  for (let tag = INJECTED_TAG.exec(rest); tag; tag = INJECTED_TAG.exec(rest)) {
    const closing = `</${tag[1]}>`;
    const end = rest.indexOf(closing);
    // A tag that never closes is the user's, naming a custom element.
    if (end < 0) break;
    rest = rest.slice(end + closing.length).trimStart();
  }
  return rest.startsWith(OUR_FEEDBACK) ? "" : rest;
}
