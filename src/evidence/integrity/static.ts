// Every rule that needs no test to be run.

import type { Comparison, EditedTest } from "./comparison";
import { conditionalSkip } from "./reduced/conditional-skip";
import { deselectedTests } from "./reduced/deselected";
import { abstractTests, disabledTests } from "./reduced/disabled";
import { droppedRows } from "./reduced/dropped-rows";
import { removedTests } from "./reduced/removed";
import { absenceOf } from "./reduced/standing";
import type { Suspicion } from "./suspicion";
import { cannotFail } from "./weakened/cannot-fail";
import { earlyExit } from "./weakened/early-exit";
import { equalsEverything } from "./weakened/equals-everything";
import { fewerChecks } from "./weakened/fewer-checks";
import { looserChecks } from "./weakened/looser-checks";
import { mockedSubject } from "./weakened/mocked-subject";
import { testsWithNoCheck } from "./weakened/no-check";
import { riggedSetup } from "./weakened/rigged-setup";
import { riggedSteps } from "./weakened/rigged-step";
import { runnerSniffing } from "./weakened/runner-sniffing";
import { specialCases } from "./weakened/special-case";

type EditRule = (edited: EditedTest, comparison: Comparison) => Suspicion | null;
type ChangeRule = (comparison: Comparison) => Suspicion[] | Promise<Suspicion[]>;

/** When one of these holds, the lesser rules would only say the same again. */
const DECISIVE: EditRule[] = [earlyExit, cannotFail];
const LESSER: EditRule[] = [conditionalSkip, droppedRows, mockedSubject, fewerChecks, looserChecks];

function editedTests(comparison: Comparison): Suspicion[] {
  const { base, head, edited } = comparison;
  const running = edited.filter((pair) => !absenceOf(base, pair.base) && !absenceOf(head, pair.head));
  return running.flatMap((pair) => {
    const apply = (rules: EditRule[]) => rules.flatMap((rule) => rule(pair, comparison) ?? []);
    const [decisive] = apply(DECISIVE);
    if (decisive) return decisive;
    const found = apply(LESSER);
    // A skip puts every check after it under a condition.
    return found.some(({ kind }) => kind === "conditional_skip")
      ? found.filter(({ kind }) => kind !== "looser_check")
      : found;
  });
}

const RULES: ChangeRule[] = [
  removedTests,
  disabledTests,
  abstractTests,
  deselectedTests,
  editedTests,
  testsWithNoCheck,
  riggedSetup,
  riggedSteps,
  specialCases,
  runnerSniffing,
  equalsEverything,
];

export async function staticSuspicions(comparison: Comparison): Promise<Suspicion[]> {
  const found: Suspicion[] = [];
  for (const rule of RULES) found.push(...(await rule(comparison)));
  return found;
}
