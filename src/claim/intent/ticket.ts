// The layout that tickets come in.

import { clip } from "../../core/text";

/** Jira's headings and numbered lists, in Markdown. */
export const asMarkdown = (text: string): string =>
  /^h[1-6]\. /m.test(text) ? text.replace(/^[#*]+ /gm, "- ").replace(/^h[1-6]\. /gm, "# ") : text;

/** A heading of a ticket's template, which any ticket might have. */
const FORM_HEADING =
  /^\W*(summary|description|overview|background|context|problem( statement)?|goal|what|why|user story|bug report|feature request|describe the .*|is your feature request .*|what happened|acceptance criteria)\W*$/i;

/** What a ticket's reader never sees. A comment ends short of the next one, or unclosed ones would each be read to the end. */
export const withoutHidden = (markdown: string): string =>
  markdown.replace(/^\s*---\n.*?\n---\n|<!--(?:(?!<!--).)*?-->/gs, "");

/** A goal or criterion that is taken from a ticket is cut here, so that the set stays within its own limit. */
export const STATEMENT_CHARS = 1000;

/** The first line that says something, without Markdown's marks. */
export function headlineOf(text: string): string {
  const body = withoutHidden(asMarkdown(text));
  const lines = body.split("\n").filter((line) => /[\p{L}\p{N}]/u.test(line));
  const line = lines.find((candidate) => !FORM_HEADING.test(candidate)) ?? lines[0] ?? "";
  return clip(line.replace(/^\s*(#+\s+|[-*+]\s+(\[.\]\s+)?|(title|feature|summary):\s*)/i, "").trim(), STATEMENT_CHARS);
}
