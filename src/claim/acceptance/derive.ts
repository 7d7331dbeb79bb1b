import { clip, oneLine } from "../../core/text";
import { asMarkdown, headlineOf, STATEMENT_CHARS, withoutHidden } from "../intent/ticket";
import { MAX_CRITERIA } from "./criteria";

const CRITERIA_HEADING = /acceptance|criteria|requirements?|definition of done|done when|expected/i;
const OTHER_HEADING = /out of scope|non-?goals?|reproduc|environment|notes?\b|links?\b|references?|related|actual/i;
const HEADING = /^\s*(?:#+\s+(.+)|\*\*(.+?)\*\*:?|(\p{L}[^.:]{0,40}):)\s*$/u;
const ITEM = /^\s*(?:[-*+•]|\d+[.)])\s+(\[[ xX]\]\s+)?(\S.*)$/;
/** What an issue form has its reporter tick. */
const PLEDGE = /^I(['’]ve| have| agree| confirm| searched| checked| read)\b/;
const SCENARIO = /^\s*Scenario(?: Outline)?:\s*(\S.*)$/i;

interface Line {
  kind: "checkbox" | "bullet" | "scenario" | "prose";
  text: string;
  heading: string;
}

/** A ticket's statements, each with the heading that it stands under. Wrapped lines are joined. */
function linesOf(ticket: string): Line[] {
  const lines: Line[] = [];
  let heading = "";
  let open: Line | undefined;
  const visible = withoutHidden(asMarkdown(ticket)).replace(
    /^```(?!gherkin|feature)\w*\n(?:(?!```).*\n)*```$/gm,
    (block) => (/^\s*Scenario/im.test(block) ? block : ""),
  );
  for (const raw of visible.split("\n")) {
    const [scenario, item, title] = [SCENARIO.exec(raw), ITEM.exec(raw), HEADING.exec(raw)];
    if (scenario) {
      lines.push({ kind: "scenario", text: scenario[1] as string, heading });
      open = undefined;
    } else if (item) {
      open = { kind: item[1] ? "checkbox" : "bullet", text: item[2] as string, heading };
      lines.push(open);
    } else if (title || !/[\p{L}\p{N}]/u.test(raw)) {
      heading = title ? (title[1] ?? title[2] ?? title[3] ?? "") : heading;
      open = undefined;
    } else if (open) {
      open.text += ` ${raw}`;
    } else {
      open = { kind: "prose", text: raw, heading };
      lines.push(open);
    }
  }
  return lines;
}

const sentencesOf = (text: string): string[] =>
  [...new Intl.Segmenter("en", { granularity: "sentence" }).segment(text)].map(({ segment }) => segment);

/** A ticket's checklist, else its scenarios or bullets, else its sentences. A section of criteria beats the rest. */
export function deriveCriteria(ticket: string): string[] {
  const title = headlineOf(ticket);
  const lines = linesOf(ticket).filter(({ heading }) => heading === title || !OTHER_HEADING.test(heading));
  const listed = lines.filter(({ heading }) => heading !== title && CRITERIA_HEADING.test(heading));
  const ofKind = (from: Line[], kind: Line["kind"]): string[] =>
    from.filter((line) => line.kind === kind).map(({ text }) => text);
  const lists = (from: Line[]): string[][] => [
    ofKind(from, "checkbox").filter((text) => !PLEDGE.test(text)),
    ofKind(from, "scenario"),
    ofKind(from, "bullet"),
  ];
  const prose = (from: Line[]): string[] => ofKind(from, "prose").flatMap(sentencesOf);
  const found = [...lists(listed), ...lists(lines), prose(listed), prose(lines)].find(({ length }) => length > 0);
  return [...new Set((found ?? [title || ticket]).map((text) => clip(oneLine(text), STATEMENT_CHARS)))].slice(
    0,
    MAX_CRITERIA,
  );
}
