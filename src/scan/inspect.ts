import { messageOf } from "../core/errors";
import { type Finding, makeFinding, reaches, type Threshold } from "../core/finding";
import { memo } from "../core/memo";
import type { Policy } from "../policy/policy";
import type { Sighting } from "./age";
import { lineText, type ScanLanguage, type ScannedFile, scopeAt } from "./file";
import type { Fault, Rule } from "./rule";
import { RULES } from "./rules";
import { silences, suppressionsIn } from "./suppressions";

export interface FaultSighting extends Sighting {
  file: ScannedFile;
  rule: Rule;
  ruleId: string;
  fault: Fault;
  /** How many faults that are just like it come before it in the file. */
  repeat: number;
}

export interface Inspector {
  look(file: ScannedFile): Promise<FaultSighting[]>;
  /** By path, why a rule could not finish there. */
  failures: Map<string, string>;
}

/** Runs the rules that apply to a file and can reach `threshold`. One that throws loses that file, and nothing else. */
export function inspectorFor(policy: Policy, threshold: Threshold, isTouched: (path: string) => boolean): Inspector {
  const failures = new Map<string, string>();
  const rulesFor = memo((language: ScanLanguage) =>
    RULES.filter(({ name, severity, examples }) => {
      const ruleId = `${language}.${name}`;
      return examples[language] && !policy.disables(ruleId) && reaches(policy.severityOf(ruleId, severity), threshold);
    }),
  );

  async function look(file: ScannedFile): Promise<FaultSighting[]> {
    const state = isTouched(file.path) ? "touched" : "untouched";
    const rules = rulesFor(file.language).filter(({ reads = ["touched"] }) => reads.includes(state));
    return (await Promise.all(rules.map((rule) => run(rule, file)))).flat();
  }

  async function run(rule: Rule, file: ScannedFile): Promise<FaultSighting[]> {
    const ruleId = `${file.language}.${rule.name}`;
    try {
      const seen = new Map<string, number>();
      return (await rule.check(file)).map((fault) => {
        const kind = [rule.name, fault.identity].join("\0");
        const scope = scopeAt(file, fault.line);
        const repeat = seen.get(kind + scope) ?? 0;
        seen.set(kind + scope, repeat + 1);
        const context = fault.identity === undefined ? surroundings(file, fault.line) : "";
        return { kind, scope, text: lineText(file, fault.line), context, file, rule, ruleId, fault, repeat };
      });
    } catch (error) {
      failures.set(file.path, `${ruleId} failed: ${messageOf(error)}`);
      return [];
    }
  }

  return { look, failures };
}

/** A short line, such as `except Exception:`, is told from others like it by its neighbours. */
function surroundings(file: ScannedFile, line: number): string {
  const own = lineText(file, line);
  return own.length > 30 ? own : [lineText(file, line - 1), own, lineText(file, line + 1)].join("\n");
}

export const isSilenced = ({ file, ruleId, fault }: FaultSighting): boolean =>
  suppressionsIn(file).some((suppression) => silences(suppression, ruleId, fault));

export function findingOf(sighting: FaultSighting, change_status: Finding["change_status"]): Finding {
  const { file, rule, ruleId, fault, scope, repeat } = sighting;
  return makeFinding({
    rule_id: ruleId,
    subtype: fault.subtype ?? null,
    severity: fault.severity ?? rule.severity,
    path: file.path,
    start_line: fault.line,
    message: fault.message,
    recommendation: fault.fix ?? rule.fix,
    evidence: fault.evidence ?? {},
    change_status,
    identity: [fault.identity, scope, repeat].join("\0"),
  });
}
