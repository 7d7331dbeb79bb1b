import { fieldsOf } from "../../core/fields";
import { ownWords, type TurnReader, textsOf } from "../turns";

/** Cursor surrounds the prompt with context of its own, and marks the prompt. */
function queryOf(text: string): string {
  const [opening, closing] = ["<user_query>", "</user_query>"];
  const [start, end] = [text.indexOf(opening), text.lastIndexOf(closing)];
  return start >= 0 && end > start ? text.slice(start + opening.length, end) : text;
}

export const userTurn: TurnReader = ({ role, type, message }) =>
  role === "user" && type === undefined
    ? { texts: textsOf(fieldsOf(message).content).map(queryOf).map(ownWords) }
    : null;
