import type { Change } from "../change/change";
import { type Finding, makeFinding, SEVERITIES, type Severity } from "../core/finding";
import { languageIdOf } from "../languages/registry";
import { configAt, configIn, earlierConfigIn, editsConfig } from "./config";
import { CONFIG_FILE } from "./defaults";
import { compareConfigs, type UsualSeverity } from "./loosening";
import { isDisabled, matchesPath, overrideFor } from "./matching";
import type { Config } from "./schema";

/** The settings that judge one change. */
export interface Policy {
  /** The head's settings, with the base's in place of any that the change loosens. */
  config: Config;
  /** The head's settings as written. */
  proposed: Config;
  /** `gate.loosened`, one for each loosening. */
  findings: Finding[];
  /** The path is ignored, or in a language that is switched off. */
  ignores(path: string): boolean;
  disables(ruleId: string): boolean;
  /** What the overrides make of a severity. */
  severityOf(ruleId: string, usual: Severity): Severity;
  /** Drops ignored and disabled findings, and applies severity overrides. */
  apply(findings: readonly Finding[]): Finding[];
}

export interface PolicyOptions {
  /** A config to trust as given. */
  configPath?: string;
  usualSeverity?: UsualSeverity;
}

export function loadPolicy(change: Change, { configPath, usualSeverity = () => "high" }: PolicyOptions = {}): Policy {
  const { value: proposed, lineOf } = configPath ? configAt(configPath) : configIn(change.head);
  if (configPath || !editsConfig(change) || change.base.kind === "empty") return trustedPolicy(proposed);

  const base = earlierConfigIn(change.base);
  const { config, loosenings } = compareConfigs(base, proposed, usualSeverity);
  const findings = loosenings.map(({ key, does }) =>
    makeFinding({
      rule_id: "gate.loosened",
      subtype: key[0],
      severity: "medium",
      path: CONFIG_FILE,
      start_line: lineOf(key),
      message: `This change ${does}. It is still judged by the base's setting.`,
      recommendation: "Have the new setting reviewed as a change of its own; it applies once it is merged.",
      identity: does,
    }),
  );
  return policyOf([base, proposed], config, proposed, findings);
}

/** The policy of one config, taken as it is. */
export const trustedPolicy = (config: Config): Policy => policyOf([config], config, config, []);

/** A finding is dropped or lowered only as far as every one of `configs` agrees. */
function policyOf(configs: Config[], config: Config, proposed: Config, findings: Finding[]): Policy {
  function ignores(path: string): boolean {
    const language = languageIdOf(path);
    return configs.every(
      ({ ignore, languages }) => matchesPath(ignore, path) || (language && !languages.enabled.includes(language)),
    );
  }
  const disables = (ruleId: string): boolean => configs.every((each) => isDisabled(each, ruleId));
  function severityOf(ruleId: string, usual: Severity): Severity {
    const asked = configs.map((each) => overrideFor(each, ruleId) ?? usual);
    return SEVERITIES.find((severity) => asked.includes(severity)) ?? usual;
  }
  const overridden = (finding: Finding): Finding => ({
    ...finding,
    severity: severityOf(finding.rule_id, finding.severity),
  });
  const apply = (all: readonly Finding[]): Finding[] =>
    all.filter(({ path, rule_id }) => !ignores(path) && !disables(rule_id)).map(overridden);
  return { config, proposed, findings, ignores, disables, severityOf, apply };
}
