/** `${x}` in a template, and what `.each` fills in: `%s`, `$name`. */
const PLACEHOLDER = /\$\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}|%[sdifjoOpc#$]|\$[\p{L}\d_#]+(?:\.\w+)*/u;

const escapePattern = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");

/** The parts of a title that every row shares. */
export const fixedParts = (title: string, dynamic: boolean): string[] =>
  dynamic ? title.split("%%").flatMap((part) => part.split(PLACEHOLDER)) : [title];

/** A pattern for the titles that a runner may report for a title as written. */
export const titlePattern = (title: string, dynamic: boolean): string =>
  fixedParts(title, dynamic)
    .map((part) => escapePattern(part.trim()).replace(/\s+/g, "\\s+"))
    .join("[^]*")
    .replace(/(\[\^\]\*)+/g, "[^]*");
