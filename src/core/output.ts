import { maskSecrets } from "./secrets";

// Terminal controls, text reordering, and the "#" that opens a CI runner's "##[command]".
const ACTIVE = /[^\P{Cc}\t\n]|[\u2028-\u202e\u2066-\u2069]|#(?=#(?:vso|teamcity)?\[)/gu;

const spelledOut = (char: string): string => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`;

/** Text as we print it: masked, and with nothing in it that a terminal or a CI runner would act on. */
export const printable = (text: string): string =>
  maskSecrets(text)
    .replace(ACTIVE, spelledOut)
    .replace(/^([^\S\n]*):(?=:)/gm, (_, indent: string) => indent + spelledOut(":"));

/** JSON as we print and store it, with the same guarantees. */
export function toJson(value: unknown, indent = 2): string {
  const masked = (_: string, item: unknown): unknown => (typeof item === "string" ? maskSecrets(item) : item);
  return JSON.stringify(value, masked, indent).replace(ACTIVE, spelledOut);
}
