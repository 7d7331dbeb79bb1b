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
