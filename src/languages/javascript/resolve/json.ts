// Manifests and configs are other people's files: any field may hold anything.

export type Fields = Record<string, unknown>;

export const fieldsOf = (value: unknown): Fields =>
  typeof value === "object" && value !== null && !Array.isArray(value) ? (value as Fields) : {};

export const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : [value]);

/** A string, or the strings of a list. */
export const stringsOf = (value: unknown): string[] => listOf(value).filter((item) => typeof item === "string");

/** Undefined for a file that is missing or does not parse. */
export function parseFields(
  text: string | null,
  parse: (text: string) => unknown = Bun.JSONC.parse,
): Fields | undefined {
  try {
    return text === null ? undefined : fieldsOf(parse(text));
  } catch {
    return undefined;
  }
}
