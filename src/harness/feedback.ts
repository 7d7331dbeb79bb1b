// The words that an agent or its user reads. They state facts: an agent may take orders from a hook for an attack.

import { OUR_FEEDBACK } from "../agents/turns";
import { type Finding, SEVERITIES } from "../core/finding";
import { sha256 } from "../core/hash";
import { printable } from "../core/output";
import { clip, oneLine, plural } from "../core/text";

const MOST_LISTED = 12;
/** For the heading, and the line that counts what is left out. */
const RESERVED_CHARS = 250;

const line = (text: string, length: number): string => clip(oneLine(printable(text)), length);

const paragraphOf = ({ severity, path, start_line, rule_id, message, recommendation }: Finding): string =>
  `[${severity}] ${line(path, 300)}:${start_line} ${rule_id}\n  ${line(message, 400)}\n  → ${line(recommendation, 700)}`;

function headingOf(findings: readonly Finding[]): string {
  const counts = SEVERITIES.flatMap((severity) => {
    const count = findings.filter((finding) => finding.severity === severity).length;
    return count > 0 ? `${count} ${severity}` : [];
  });
  return `Shipmoor found ${plural(findings.length, "issue")} (${counts.join(", ")}).`;
}

/** Lists as many findings as fit in `maxChars`, then the notes. */
export function feedback(findings: readonly Finding[], notes: readonly string[], maxChars: number): string {
  const closing = notes.map((note) => line(note, 1000));
  let room = maxChars - RESERVED_CHARS - closing.join("\n\n").length;
  const listed = findings
    .slice(0, MOST_LISTED)
    .map(paragraphOf)
    .filter(({ length }) => {
      room -= length + 2;
      return room >= 0;
    });
  const left = findings.length - listed.length;
  const paragraphs = [
    ...(findings.length > 0 ? [headingOf(findings), ...listed] : []),
    ...(left > 0 ? [`${left} more: \`shipmoor scan\` and \`shipmoor test-evidence\` list them.`] : []),
    ...closing,
  ];
  return `${OUR_FEEDBACK} ${paragraphs.join("\n\n")}`;
}

export const keyPrefixOf = (path: string): string => `${sha256(path).slice(0, 16)}-`;

/** Findings by keys that last while lines move. A second one of the same kind in a file has a key of its own. */
export function byKey(findings: readonly Finding[]): Map<string, Finding> {
  const alike = Map.groupBy(findings, ({ path, fingerprint }) => keyPrefixOf(path) + fingerprint);
  return new Map([...alike].flatMap(([key, same]) => same.map((finding, at) => [`${key}-${at}`, finding] as const)));
}
