import { printable } from "../core/output";
import { type NextStep, type Report, type Row, rangeOf, type Section, type Tone } from "./model";

const MARKS: Record<Tone, string> = { pass: "✅", fail: "❌", open: "⚠️", plain: "▫️" };
/** GitHub drops a step summary that is over 1 MiB. */
const MOST_ROWS = 200;

/** Character references leave nothing for Markdown, HTML, links or mentions to act on. */
const text = (raw: string): string =>
  printable(raw)
    .replaceAll("\n", " ")
    .replace(
      /[\\`*[\]<>&|~#@$!]|(?<![^\W_])_|_(?![^\W_])|:(?=\/\/)|(?<=www)\.|^[-+=]/g,
      (char) => `&#${char.charCodeAt(0)};`,
    );

function fenced(raw: string, indent: string): string[] {
  const longestRun = Math.max(2, ...(raw.match(/`+/g) ?? []).map((run) => run.length));
  const fence = "`".repeat(longestRun + 1);
  return [`${fence}text`, ...printable(raw).split("\n"), fence].map((line) => indent + line);
}

function rowLines({ tone, text: title, note, details = [], quote }: Row): string[] {
  const first = `- ${MARKS[tone]} ${text(title)}${note ? ` (${text(note)})` : ""}`;
  return [first, ...details.map((detail) => `  - ${text(detail)}`), ...(quote ? fenced(quote, "  ") : [])];
}

function sectionBlock({ title, rows }: Section): string {
  if (title === null) return rows.flatMap((row) => [row.text, ...(row.details ?? [])].map(text)).join("  \n");
  const rest = rows.length > MOST_ROWS ? [`- … and ${rows.length - MOST_ROWS} more`] : [];
  return [`### ${text(title)}`, "", ...rows.slice(0, MOST_ROWS).flatMap(rowLines), ...rest].join("\n");
}

const stepLines = (step: NextStep): string[] => [
  `1. ${text(step.text)}`,
  ...(step.command ? fenced(step.command, "   ") : []),
];

export function renderMarkdown(report: Report): string {
  const blocks = [
    `## ${MARKS[report.tone]} shipmoor ${report.command}: ${report.verdict}`,
    `${text(report.summary)}  \n${text(rangeOf(report))}`,
    ...report.sections.filter(({ rows }) => rows.length > 0).map(sectionBlock),
    ...(report.next.length > 0 ? [["### Next", "", ...report.next.flatMap(stepLines)].join("\n")] : []),
  ];
  return `${blocks.join("\n\n")}\n`;
}
