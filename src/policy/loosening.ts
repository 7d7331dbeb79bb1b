import { SEVERITIES, type Severity, type Threshold } from "../core/finding";
import { isDisabled, matchesPath, overrideFor } from "./matching";
import type { Config } from "./schema";

export interface Loosening {
  key: string[];
  /** What the change does, to follow "This change". */
  does: string;
}

/** The worst severity that the rules named by a pattern can have. */
export type UsualSeverity = (pattern: string) => Severity;

/** How much a threshold catches. */
const strictness = (threshold: Threshold): number => (threshold === "none" ? -1 : SEVERITIES.indexOf(threshold));
const isLower = (a: Severity, b: Severity): boolean => SEVERITIES.indexOf(a) > SEVERITIES.indexOf(b);

/** The head's settings, with the base's put back wherever the head asks less, and a list of those places. */
export function compareConfigs(
  base: Config,
  head: Config,
  usualSeverity: UsualSeverity,
): { config: Config; loosenings: Loosening[] } {
  const config = structuredClone(head);
  const loosenings = [...ignoredMore(base, head), ...rulesLowered(base, head, usualSeverity)];

  function hold<S extends keyof Config, K extends keyof Config[S] & string>(
    section: S,
    key: K,
    isLooser: (now: Config[S][K], was: Config[S][K]) => boolean,
  ): void {
    const [was, now] = [base[section][key], head[section][key]];
    if (!isLooser(now, was)) return;
    config[section][key] = was;
    const to = now === undefined ? "nothing" : JSON.stringify(now);
    loosenings.push({ key: [section, key], does: `sets ${section}.${key} to ${to}, from ${JSON.stringify(was)}` });
  }
  const replaced = (now: string | undefined, was: string | undefined): boolean => was !== undefined && now !== was;

  hold("languages", "enabled", (now, was) => was.some((language) => !now.includes(language)));
  hold("thresholds", "fail_on", (now, was) => strictness(now) < strictness(was));
  hold("diff", "only_introduced", (now, was) => now && !was);
  hold("diff", "base", replaced);
  hold("tests", "command", replaced);
  hold("build", "command", replaced);
  hold("review", "agent", replaced);
  hold("claim_check", "timeout", (now, was) => now < was && base.review.agent !== undefined);
  hold("harness", "max_feedback_cycles", (now, was) => now < was);
  const dissent = ({ judge }: Config): number => (judge.samples - judge.quorum) / judge.samples;
  if (dissent(head) < dissent(base)) {
    config.judge = base.judge;
    loosenings.push({ key: ["judge"], does: "makes it harder for the judge to uphold a divergence" });
  }
  return { config, loosenings };
}

function ignoredMore(base: Config, head: Config): Loosening[] {
  // Read as a path, a narrower glob is matched by the wider one that it replaces.
  const added = head.ignore.filter(
    (glob) => !glob.startsWith("!") && !base.ignore.includes(glob) && !matchesPath(base.ignore, glob),
  );
  const uncovered = base.ignore.filter((glob) => glob.startsWith("!") && matchesPath(head.ignore, glob.slice(1)));
  return [...added, ...uncovered.map((glob) => glob.slice(1))].map((glob) => ({
    key: ["ignore"],
    does: `ignores ${glob}`,
  }));
}

function rulesLowered(base: Config, head: Config, usualSeverity: UsualSeverity): Loosening[] {
  const disabled = head.rules.disabled.filter((rule) => !isDisabled(base, rule));
  const severity = (config: Config, rule: string): Severity => overrideFor(config, rule) ?? usualSeverity(rule);
  const overridden = Object.keys({ ...base.rules.severity_overrides, ...head.rules.severity_overrides });
  const lowered = overridden.filter((rule) => isLower(severity(head, rule), severity(base, rule)));
  return [
    ...disabled.map((rule) => ({ key: ["rules", "disabled"], does: `disables ${rule}` })),
    ...lowered.map((rule) => ({
      key: ["rules", "severity_overrides", rule],
      does: `lowers ${rule} to ${severity(head, rule)}`,
    })),
  ];
}
