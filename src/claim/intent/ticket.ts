// The layout that tickets come in.

/** Jira's headings and numbered lists, in Markdown. */
export const asMarkdown = (text: string): string =>
  /^h[1-6]\. /m.test(text) ? text.replace(/^[#*]+ /gm, "- ").replace(/^h[1-6]\. /gm, "# ") : text;

/** A heading of a ticket's template, which any ticket might have. */
const FORM_HEADING =
  /^\W*(summary|description|overview|background|context|problem( statement)?|goal|what|why|user story|bug report|feature request|describe the .*|is your feature request .*|what happened|acceptance criteria)\W*$/i;

/** The first line that says something, without Markdown's marks. */
export function headlineOf(text: string): string {
  const body = asMarkdown(text).replace(/^\s*---\n[\s\S]*?\n---\n|<!--[\s\S]*?-->/g, "");
  const lines = body.split("\n").filter((line) => /[\p{L}\p{N}]/u.test(line));
  const line = lines.find((candidate) => !FORM_HEADING.test(candidate)) ?? lines[0] ?? "";
  return line.replace(/^\s*(#+\s+|[-*+]\s+(\[.\]\s+)?|(title|feature|summary):\s*)/i, "").trim();
}
