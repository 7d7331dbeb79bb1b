// A CI step, script or build setting by which failing tests no longer fail anything.

import { nameOf } from "../../../core/paths";
import { pairUp } from "../../../languages/pairing";
import type { Comparison } from "../comparison";
import { editedCommands } from "../edited-commands";
import { isMavenConfig, mavenWords, surefireSettings } from "../selection/build-config";
import { ignoresFailures, runsTests, type TestCommand } from "../selection/commands";
import { originOf } from "../selection/filter";
import type { Suspicion } from "../suspicion";

const BECAME = {
  ignored: "can now fail without failing anything",
  sometimes: "may now fail without failing anything",
  off: "is now switched off",
};

const RIGGED = { signal: "weakened", test: null, fix: "Let a failing test fail the run again." } as const;
const DOES_NO_WORK = /^(echo|printf|true|:|exit|)$/;

const placeOf = ({ origin, line }: TestCommand) => ({ path: origin.path, line });
const programOf = ({ known, step }: TestCommand): string => known?.runner.name ?? step.argv[0] ?? "";

export function riggedSteps(comparison: Comparison): Suspicion[] {
  const { gone, come, stepsOf } = editedCommands(comparison);
  const counted = gone.filter(({ standing }) => standing === "counts");
  const inJob = (command: TestCommand) => `${command.origin.path} ${command.label}`;
  const isLax = ({ standing }: TestCommand) => standing !== "counts";
  // First set aside what was merely reworded: steps that count as before, and steps that never did.
  const left = pairUp(
    counted,
    come.filter((each) => !isLax(each)),
    inJob,
    programOf,
  ).removed;
  const lax = pairUp(gone.filter(isLax), come.filter(isLax), inJob, programOf).added;
  const { pairs, removed } = pairUp(left, lax, inJob, programOf);

  const masked = pairs.map(
    ({ base, head }): Suspicion => ({
      ...RIGGED,
      kind: "masked_step",
      severity: head.standing === "sometimes" ? "medium" : "high",
      base: placeOf(base),
      head: placeOf(head),
      message: `The test step \`${head.step.argv.join(" ")}\` of ${head.label} ${BECAME[head.standing as keyof typeof BECAME]}.`,
    }),
  );
  const emptied = removed.flatMap((old): Suspicion[] => {
    const steps = stepsOf(old);
    if (!steps || steps.some(runsTests)) return [];
    const isHollow = steps.every(({ argv }) => DOES_NO_WORK.test(argv[0] ?? ""));
    const message = `${old.label} in ${old.origin.path} no longer runs \`${old.step.argv.join(" ")}\`, or any other tests.`;
    return [
      {
        ...RIGGED,
        kind: "removed_step",
        severity: isHollow ? "high" : "medium",
        base: placeOf(old),
        head: null,
        message,
      },
    ];
  });
  return [...masked, ...emptied, ...forgivingBuilds(comparison)];
}

function forgives(path: string, text: string | null): boolean {
  if (!text) return false;
  if (isMavenConfig(path)) return mavenWords(text).some(ignoresFailures);
  if (nameOf(path) !== "pom.xml")
    return /^\s*(test\.)?ignoreFailures\s*=?\s*true/m.test(text) && /\btest\b/i.test(text);
  const settings = surefireSettings(text);
  return [settings.testFailureIgnore, settings["maven.test.failure.ignore"]].some((value) => String(value) === "true");
}

function forgivingBuilds({ change }: Comparison): Suspicion[] {
  const builds = change.files.filter(
    ({ path }) => isMavenConfig(path) || /^(pom\.xml|build\.gradle(\.kts)?)$/.test(nameOf(path)),
  );
  return builds.flatMap(({ path, basePath }): Suspicion[] => {
    const text = change.head.text(path);
    const isNewBuild = !basePath && !isMavenConfig(path);
    if (isNewBuild || !text || !forgives(path, text) || forgives(path, basePath && change.base.text(basePath)))
      return [];
    const line = originOf(path, "", text.toLowerCase()).lineOf("failure");
    // Gradle's linters have a setting of the same name.
    const severity = nameOf(path).includes("gradle") ? "medium" : "high";
    return [
      {
        ...RIGGED,
        kind: "masked_step",
        severity,
        base: null,
        head: { path, line },
        message: "The build now succeeds when tests fail.",
      },
    ];
  });
}
