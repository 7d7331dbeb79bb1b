// Manifests, settings and events are other programs' data: any field may hold anything.

import { orElse } from "./errors";

export type Fields = Record<string, unknown>;

export const isRecord = (value: unknown): value is Fields =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export const fieldsOf = (value: unknown): Fields => (isRecord(value) ? value : {});

export const at = (value: unknown, ...keys: string[]): unknown =>
  keys.reduce((inner, key) => (isRecord(inner) && Object.hasOwn(inner, key) ? inner[key] : undefined), value);

/** One value or a list of them, as a list. */
export const listOf = (value: unknown): unknown[] => (value === undefined || value === null ? [] : [value].flat());

/** A string, or the strings of a list. */
export const stringsOf = (value: unknown): string[] => listOf(value).filter((item) => typeof item === "string");

/** Undefined for a text that does not parse. */
export const parsed = (parse: () => unknown): unknown => orElse(parse, undefined);

/** Undefined for a file that is missing or does not parse. */
export function parseFields(
  text: string | null,
  parse: (text: string) => unknown = Bun.JSONC.parse,
): Fields | undefined {
  return text === null ? undefined : orElse<Fields | undefined>(() => fieldsOf(parse(text)), undefined);
}
