import type { Change } from "../../change/change";
import { type Finding, sortFindings } from "../../core/finding";
import { pathOfTest, type Test } from "../../languages/code";
import type { Policy } from "../../policy/policy";
import type { Trials } from "../../trial/trial";
import { type Comparison, compareTests } from "./comparison";
import { covers, disclosuresOf } from "./disclosures";
import type { Disclosure, Integrity, TestPair } from "./result";
import { staticSuspicions } from "./static";
import { type Suspicion, toFinding } from "./suspicion";

export type { Integrity } from "./result";

export interface IntegrityOptions {
  /** With these, the base's touched tests are replayed on the head's code. Without, no repository code runs. */
  trials?: Trials;
  /** Report only on these files, by their path at base or head. Tests are still followed into any other. */
  paths?: readonly string[];
}

/** The names by which a user may point at what was found: the test on either side, or the file that was edited. */
function targetsOf({ pairs }: Comparison, { test, base, head }: Pick<Suspicion, "test" | "base" | "head">): string[] {
  const heir = pairs.find((pair) => pair.base === test)?.head;
  return [test?.id, heir?.id, head?.path ?? base?.path].filter((target) => target !== undefined);
}

export async function checkIntegrity(
  change: Change,
  policy: Policy,
  options: IntegrityOptions = {},
): Promise<Integrity> {
  const { trials, paths } = options;
  const comparison = await compareTests(change);
  const isWanted = (path: string): boolean => change.inTarget(path) && (!paths || paths.includes(path));
  const concerns = (targets: string[]): boolean => targets.some((target) => isWanted(pathOfTest(target)));
  const suspected = (await staticSuspicions(comparison)).filter((each) => concerns(targetsOf(comparison, each)));

  const known = [
    ...suspected.flatMap((each) => targetsOf(comparison, each)),
    ...comparison.touched.map(({ base }) => base.id),
  ];
  const disclosures = disclosuresOf(change, new Set(known));
  const disclosureOf = (targets: string[]): Disclosure | undefined =>
    disclosures.find((disclosure) => targets.some((target) => covers(disclosure, target)));
  const isExcused = ({ base, head }: { base: Test; head: Test | null }): boolean => {
    const ids = [base.id, head?.id ?? base.id];
    return !concerns(ids) || policy.ignores(base.path) || disclosureOf(ids) !== undefined;
  };

  const replayed = trials && (await (await import("./replay/replay")).replay(comparison, suspected, trials, isExcused));
  const open: Suspicion[] = [];
  let hasDisclosedRemoval = false;
  for (const suspicion of replayed?.suspicions ?? suspected) {
    const disclosure = disclosureOf(targetsOf(comparison, suspicion));
    disclosure?.cleared.push(suspicion.message);
    if (!disclosure) open.push(suspicion);
    else hasDisclosedRemoval ||= suspicion.signal === "reduced";
  }

  const isBlocked = ({ base }: TestPair) => open.some(({ test, severity }) => test === base && severity === "high");
  const changedTests = comparison.edited.filter((pair) => !isExcused(pair) && !isBlocked(pair));

  const findings = sortFindings(policy.apply(open.map((each) => toFinding(change, each))));
  const [reduced, weakened] = ["tests.reduced", "tests.weakened"].map((rule) =>
    findings.filter(({ rule_id }) => rule_id === rule),
  ) as [Finding[], Finding[]];
  return {
    reduced: {
      status: reduced.length > 0 ? "reduced" : hasDisclosedRemoval ? "disclosed" : "clean",
      findings: reduced,
    },
    weakened: { status: weakened.length > 0 ? "weakened" : "silent", findings: weakened },
    findings,
    disclosures,
    changedBehaviour: weakened
      .filter(({ subtype }) => subtype === "changed_behaviour")
      .map(({ evidence }) => ({ test: String(evidence.test), failure: String(evidence.failure) })),
    skipped: comparison.skipped.filter(({ path }) => isWanted(path) && !policy.ignores(path)),
    changedTests,
    replay: replayed?.summary ?? null,
  };
}
