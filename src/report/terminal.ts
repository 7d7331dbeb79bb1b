import { printable } from "../core/output";
import { type NextStep, type Report, type Row, rangeOf, type Section, type Tone } from "./model";

const MARKS: Record<Tone, string> = { pass: "✓", fail: "✗", open: "?", plain: "·" };
const STYLES = { pass: 32, fail: 31, open: 33, plain: 2, bold: 1, command: 36 };
const MOST_ROWS = 100;

type Paint = (style: keyof typeof STYLES, text: string) => string;

/** Text that stays on its line: a file name cannot forge a line of the report. */
const inline = (text: string): string => printable(text).replaceAll("\n", "\\n");
const lines = (text: string): string[] => printable(text).split("\n");

const painter =
  (color: boolean): Paint =>
  (style, text) =>
    color ? `\x1b[${STYLES[style]}m${text}\x1b[0m` : text;

function headline({ tone, verdict, summary }: Report, paint: Paint): string {
  return `${paint("bold", tone === "plain" ? verdict : paint(tone, verdict))}  ${inline(summary)}`;
}

function rowLines({ tone, text, note, details = [], quote }: Row, paint: Paint): string[] {
  return [
    `  ${paint(tone, MARKS[tone])} ${inline(text)}${note ? paint("plain", `  (${inline(note)})`) : ""}`,
    ...details.map((detail) => `      ${inline(detail)}`),
    ...(quote ? lines(quote).map((line) => paint("plain", `      │ ${line}`)) : []),
  ];
}

function sectionLines({ title, rows }: Section, paint: Paint): string[] {
  if (title === null) {
    return rows.flatMap(({ text, details = [] }) => [inline(text), ...details.map((line) => `  ${inline(line)}`)]);
  }
  const rest = rows.length > MOST_ROWS ? [`  … and ${rows.length - MOST_ROWS} more; --json has them all`] : [];
  return [paint("bold", inline(title)), ...rows.slice(0, MOST_ROWS).flatMap((row) => rowLines(row, paint)), ...rest];
}

function nextLines(steps: NextStep[], paint: Paint): string[] {
  const numbered = steps.flatMap(({ text, command }, at) => [
    `  ${steps.length > 1 ? `${at + 1}.` : "→"} ${inline(text)}`,
    ...(command ? lines(command).map((line) => `       ${paint("command", line)}`) : []),
  ]);
  return steps.length > 0 ? [paint("bold", "Next"), ...numbered] : [];
}

/** Sections alone, for commands that judge no change. */
export function renderSections(sections: Section[], next: NextStep[], color: boolean): string {
  const paint = painter(color);
  const blocks = sections.filter(({ rows }) => rows.length > 0).map((section) => sectionLines(section, paint));
  return [...blocks, nextLines(next, paint)]
    .filter((block) => block.length > 0)
    .map((block) => block.join("\n"))
    .join("\n\n");
}

export function renderHuman(report: Report, color: boolean): string {
  const paint = painter(color);
  const top = `${headline(report, paint)}\n${paint("plain", inline(rangeOf(report)))}`;
  return [top, renderSections(report.sections, report.next, color)].filter(Boolean).join("\n\n");
}

/** The verdict, then one line for each thing that is wrong or open. */
export function renderTerse(report: Report, color: boolean): string {
  const paint = painter(color);
  const open = report.sections.flatMap(({ rows }) => rows).filter(({ tone }) => tone === "fail" || tone === "open");
  const rows = open.map(({ tone, text, note, details }) => {
    const about = details?.[0] ?? note;
    return `${paint(tone, MARKS[tone])} ${inline(about ? `${text}: ${about}` : text)}`;
  });
  return [`${headline(report, paint)} (${inline(rangeOf(report))})`, ...rows].join("\n");
}
