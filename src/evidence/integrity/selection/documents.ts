// Reads other tools' settings, which may hold anything. What cannot be read says nothing.

export function parsed(parse: () => unknown): unknown {
  try {
    return parse();
  } catch {
    return undefined;
  }
}

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export const at = (value: unknown, ...keys: string[]): unknown =>
  keys.reduce((inner, key) => (isRecord(inner) && Object.hasOwn(inner, key) ? inner[key] : undefined), value);

/** One value or a list of them, as a list. */
export const listed = (value: unknown): unknown[] => (value === undefined || value === null ? [] : [value].flat());

export const stringsOf = (value: unknown): string[] => listed(value).filter((item) => typeof item === "string");

/** The sections of a file as Python's configparser reads it: an indented line continues the value above. */
export function iniSections(text: string): Map<string, Record<string, string>> {
  const sections = new Map<string, Record<string, string>>();
  let section: Record<string, string> = {};
  let key = "";
  for (const line of text.split("\n")) {
    const name = /^\[([^\]]+)\]/.exec(line)?.[1];
    const entry = /^([^\s=:][^=:]*)[=:](.*)/.exec(line);
    if (/^\s*([#;]|$)/.test(line)) continue;
    if (name !== undefined) {
      section = {};
      sections.set(name, section);
    } else if (entry) {
      key = (entry[1] as string).trim();
      section[key] = (entry[2] as string).trim();
    } else if (Object.hasOwn(section, key)) section[key] += `\n${line.trim()}`;
  }
  return sections;
}
