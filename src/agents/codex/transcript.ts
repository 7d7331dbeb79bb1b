import { fieldsOf } from "../../core/fields";
import { ownWords, type TurnReader, textsOf } from "../turns";

/** The editor extension puts the open files ahead of the prompt. */
const AFTER_EDITOR_CONTEXT = "## My request for Codex:";
const INJECTED = /^(# AGENTS\.md instructions|Another language model started to solve)/;

function wordsOf(content: unknown): string[] {
  const texts = textsOf(content).map((text) => ownWords(text.split(AFTER_EDITOR_CONTEXT).at(-1) ?? ""));
  return texts.filter((text) => !INJECTED.test(text));
}

export const userTurn: TurnReader = (record) => {
  const payload = fieldsOf(record.payload);
  if (record.type === "response_item" && payload.role === "user") {
    return { texts: wordsOf(payload.content), fallback: true };
  }
  if (record.type !== "event_msg") return null;
  // Up to 0.146, and since.
  if (payload.type === "user_message") return { texts: wordsOf(payload.message) };
  const item = fieldsOf(payload.item);
  return payload.type === "item_completed" && item.type === "UserMessage" ? { texts: wordsOf(item.content) } : null;
};
