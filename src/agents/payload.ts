// Hooks run on every command and edit, so payloads are read by hand: loading a schema library would double their time.

import { type Fields, parseFields } from "../core/fields";

export const MAX_EVENT_BYTES = 32 << 20;

/** Null for an empty string too, which agents send for "none". */
export const textOf = (value: unknown): string | null => (typeof value === "string" && value !== "" ? value : null);

/** The texts among `values`, a line apart. */
export const linesOf = (...values: unknown[]): string => values.flatMap((value) => textOf(value) ?? []).join("\n");

/** The fields of a JSON object; none for anything else. Cursor may put several byte order marks before it. */
export const parsePayload = (json: string): Fields => parseFields(json.replace(/^\uFEFF+/, ""), JSON.parse) ?? {};

/** The payload on standard input. It has no fields when it is malformed or over the limit. */
export async function readPayload(): Promise<Fields> {
  const bytes = await Bun.stdin.slice(0, MAX_EVENT_BYTES + 1).bytes();
  return bytes.length > MAX_EVENT_BYTES ? {} : parsePayload(new TextDecoder().decode(bytes));
}
