import type { Severity } from "../core/finding";
import { memo } from "../core/memo";
import type { Config } from "./schema";

/** As in .gitignore, a pattern covers what is below it, and one with no slash inside matches at any depth. */
const globsFor = memo((pattern: string): Bun.Glob[] => {
  const trimmed = pattern.replace(/\/$/, "");
  const rooted = trimmed.includes("/") ? trimmed.replace(/^\.?\//, "") : `**/${trimmed}`;
  return [new Bun.Glob(rooted), new Bun.Glob(`${rooted}/**`)];
});

/** The last pattern that matches decides, and one that starts with "!" takes a path back. */
export function matchesPath(patterns: readonly string[], path: string): boolean {
  const last = patterns.findLast((pattern) => globsFor(pattern.replace(/^!/, "")).some((glob) => glob.match(path)));
  return last !== undefined && !last.startsWith("!");
}

/** A rule can be named in full, without its language, or by a glob. */
export const namesRule = (pattern: string, ruleId: string): boolean =>
  pattern === ruleId || pattern === ruleId.slice(ruleId.indexOf(".") + 1) || new Bun.Glob(pattern).match(ruleId);

export const isDisabled = ({ rules }: Config, ruleId: string): boolean =>
  rules.disabled.some((pattern) => namesRule(pattern, ruleId));

export const overrideFor = ({ rules }: Config, ruleId: string): Severity | undefined =>
  rules.severity_overrides[ruleId] ??
  Object.entries(rules.severity_overrides).find(([pattern]) => namesRule(pattern, ruleId))?.[1];
