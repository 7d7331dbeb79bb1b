import { type Fields, fieldsOf } from "../../core/fields";
import { ownWords, type TurnReader, textsOf } from "../turns";

const NOT_TYPED = /^(\[Request interrupted by user|Stop hook feedback:|Caveat: The messages below)/;

function isHuman({ isMeta, isCompactSummary, isSidechain, origin }: Fields): boolean {
  return !isMeta && !isCompactSummary && !isSidechain && (fieldsOf(origin).kind ?? "human") === "human";
}

/** A prompt typed while the agent works is recorded as a queue operation, an attachment, or both. */
function promptOf(record: Fields): unknown {
  if (record.type === "user") return fieldsOf(record.message).content;
  if (record.type === "queue-operation" && record.operation === "enqueue") return record.content;
  const attachment = fieldsOf(record.attachment);
  const isPrompt = attachment.type === "queued_command" && (attachment.commandMode ?? "prompt") === "prompt";
  return isPrompt && isHuman(attachment) ? attachment.prompt : undefined;
}

export const userTurn: TurnReader = (record) => {
  const prompt = isHuman(record) ? promptOf(record) : undefined;
  if (prompt === undefined) return null;
  if (Array.isArray(prompt) && prompt.some((block) => fieldsOf(block).type === "tool_result")) return null;
  const texts = textsOf(prompt).map(ownWords);
  return { texts: texts.filter((text) => !NOT_TYPED.test(text)) };
};
