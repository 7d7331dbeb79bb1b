import type { Comment } from "../languages/facts";
import { namesRule } from "../policy/matching";
import { isSource, type ScannedFile } from "./file";
import { standsAlone } from "./remarks";
import type { Fault } from "./rule";

/** A `shipmoor: ignore[rule] reason` comment. */
export interface Suppression {
  path: string;
  line: number;
  rule_id: string;
  reason: string;
}

export interface PlacedSuppression extends Suppression {
  /** The lines that it silences: its own and, if it stands alone, the next line of code. */
  covers: number[];
}

const DIRECTIVE = /shipmoor:\s*ignore\[([^\]\n]+)\]([^\n]*)/;
/** In a file with no parser, a directive counts behind any of the usual comment signs. */
const COMMENT_LINE = /^(.*?)(?:#|\/\/|\/\*|<!--|--|;)\s*(shipmoor:.*?)(?:-->|\*\/)?\s*$/;

interface Remark {
  text: string;
  line: number;
  nextLine: number | null;
}

function remarksOf(file: ScannedFile): Remark[] {
  if (!isSource(file.path) || file.syntaxError) {
    if (file.role === "example" || /\.(md|mdx|rst)$/i.test(file.path)) return [];
    return file.lines().flatMap((written, at) => {
      const [, code, text] = (written.includes("shipmoor:") && COMMENT_LINE.exec(written)) || [];
      return text ? { text, line: at + 1, nextLine: code?.trim() ? null : at + 2 } : [];
    });
  }
  const codeAfter = ({ span }: Comment): number => {
    const next = file.comments.find((other) => other.span.line === span.endLine + 1 && standsAlone(file, other));
    return next ? codeAfter(next) : span.endLine + 1;
  };
  return file.comments
    .filter(({ text }) => /(^|[#*/;])\s*shipmoor:/m.test(text))
    .map((comment) => ({
      text: comment.text,
      line: comment.span.line,
      nextLine: standsAlone(file, comment) ? codeAfter(comment) : null,
    }));
}

/** One without a reason silences nothing, and is left out. */
export function suppressionsIn(file: ScannedFile): PlacedSuppression[] {
  if (!file.source.includes("shipmoor:")) return [];
  return remarksOf(file).flatMap(({ text, line, nextLine }) => {
    const [, rules = "", rest = ""] = DIRECTIVE.exec(text) ?? [];
    const reason = rest.replace(/^[\s:—–-]+/, "").trim();
    if (!/[\p{L}\p{N}]/u.test(reason)) return [];
    const covers = nextLine ? [line, nextLine] : [line];
    return rules.split(",").map((rule) => ({ path: file.path, line, rule_id: rule.trim(), reason, covers }));
  });
}

export const silences = ({ rule_id, covers }: PlacedSuppression, ruleId: string, { line, endLine = line }: Fault) =>
  namesRule(rule_id, ruleId) && covers.some((covered) => line <= covered && covered <= endLine);
