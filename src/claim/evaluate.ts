import { listSome } from "../core/text";
import type { Adjudication } from "../judge/adjudicate";
import type { Execution } from "../trial/trial";
import type { Criterion } from "./acceptance/criteria";
import { type Binding, type Bound, bindAll } from "./binding";
import type { Cell } from "./cells/cell";
import type { TestsEvidence } from "./cells/tests";
import { checkArtifact, fromCell, fromCommand, JUDGMENT } from "./checks";
import { type FixPacket, fixPacket } from "./fix-packet";
import { type Conclusion, cannotCheck, flaky, type TestConclusion } from "./proof/conclusion";
import { isBystander, preserveAll } from "./proof/preserved";
import { proveAll } from "./proof/prove";
import type { Prover } from "./proof/prover";

export interface Evaluated extends Conclusion {
  criterion: Criterion;
  tests: TestConclusion[];
  fixPacket?: FixPacket;
  /** The run of a `command` check. */
  execution?: Execution;
  adjudication?: Adjudication;
}

/** The cells that criteria can lean on, which may still be running. */
export interface Supporting {
  tests: Promise<TestsEvidence>;
  build: Promise<Cell>;
  scan: Promise<Cell>;
}

/** Settles each criterion at head, by deterministic means alone. */
export async function evaluate(
  prover: Prover,
  criteria: readonly Criterion[],
  cells: Supporting,
): Promise<Evaluated[]> {
  const bound = await bindAll(prover.head, criteria);
  const bindingsOf = (check: string): Binding[][] =>
    [...bound].filter(([criterion]) => criterion.check === check).map(([, { bindings }]) => bindings);
  const concluded = Promise.all([
    proveAll(prover, bindingsOf("test")),
    preserveAll(prover, bindingsOf("preserved").flat()),
  ]);

  async function settle(
    criterion: Criterion,
  ): Promise<Omit<Evaluated, "criterion" | "tests"> & { tests?: TestConclusion[] }> {
    switch (criterion.check) {
      case "test":
      case "preserved": {
        const own = bound.get(criterion) as Bound;
        const [all, suite] = await Promise.all([concluded, cells.tests]);
        const tests = all.flat().filter((each) => own.bindings.includes(each.binding) && isReallyBound(each));
        const checked = tests.map((each) => againstSuite(each, suite));
        const bystanders = criterion.check === "preserved" ? checked.filter(isBystander) : [];
        const telling = checked.filter((each) => !bystanders.includes(each));
        if (bystanders.length === 0 || telling.length === 0) return byTests(prover, criterion, own, checked);
        const settled = await byTests(prover, criterion, own, telling);
        const leftOut = listSome(bystanders.map(({ binding }) => binding.test.id));
        return {
          ...settled,
          reason: `${settled.reason}; left out, as showing nothing of the old behaviour: ${leftOut}`,
        };
      }
      case "suite":
        return fromCell("tests", (await cells.tests).cell);
      case "build":
      case "scan":
        return fromCell(criterion.check, await cells[criterion.check]);
      case "command": {
        const execution = await prover.trials.command({ code: prover.change.head }, criterion.run as string);
        return { ...fromCommand(execution), execution };
      }
      case "artifact":
        return checkArtifact(prover.change.head, criterion);
      case "judgment":
        return JUDGMENT;
    }
  }
  return Promise.all(criteria.map(async (criterion) => ({ criterion, tests: [], ...(await settle(criterion)) })));
}

const outcomeAtHead = ({ observations }: TestConclusion): string | undefined =>
  observations.find(({ trial }) => trial === "head")?.outcome;

/** A tag in a test's code binds only if the runner reports a row of that name. */
const isReallyBound = (each: TestConclusion): boolean =>
  !(each.binding.row && "tag" in each.binding.row && outcomeAtHead(each) === "absent");

/** The suite ran the same test on the same code. If it saw otherwise, neither result can be relied on. */
function againstSuite(each: TestConclusion, suite: TestsEvidence): TestConclusion {
  const { id } = each.binding.test;
  const contradicted =
    suite.flaky.has(id) ||
    (outcomeAtHead(each) === "failed" && suite.passing.has(id)) ||
    (each.result === "satisfied" && each.binding.row === null && suite.run.failing.includes(id));
  if (!contradicted) return each;
  const { reason, ...conclusion } = flaky("with the change: alone and in the suite, its results differ", each.output);
  return { ...each, ...conclusion, proof: undefined, reason: `${id} ${reason}` };
}

async function byTests(
  prover: Prover,
  criterion: Criterion,
  { unknown }: Bound,
  tests: TestConclusion[],
): Promise<Omit<Evaluated, "criterion">> {
  const about = ({ result, proof, reason, remedy, output }: Conclusion) => ({
    result,
    proof,
    reason,
    remedy,
    output,
    tests,
  });
  const failing = tests.find(({ result }) => result === "unsatisfied");
  if (failing) return about(failing);
  if (tests.length === 0 || unknown.length > 0) {
    const packet = fixPacket(criterion, prover.change, (await prover.tests()).added);
    const conclusion = unknown[0]
      ? cannotCheck(
          `there is no test ${unknown[0]}`,
          `Write ${unknown[0]}. An id reads path::Group::name, from the repository root.`,
        )
      : cannotCheck("no test is bound to it", packet.instructions);
    return { ...about(conclusion), fixPacket: packet };
  }

  // Every bound test must pass with the change. For `test`, one proof among them is enough.
  const holds = (each: TestConclusion): boolean =>
    criterion.check === "test" ? outcomeAtHead(each) === "passed" && !each.flaky : each.result === "satisfied";
  const wanting = tests.find((each) => !holds(each));
  const proven =
    tests.find(({ proof }) => proof === "failed_at_base") ?? tests.find(({ result }) => result === "satisfied");
  if (!wanting && criterion.check === "preserved" && tests.length > 1) {
    return about({ result: "satisfied", reason: `${tests.length} tests pass with and without the change` });
  }
  const failsAtBase = ({ observations }: TestConclusion): boolean =>
    observations.some(({ trial, outcome }) => trial === "base" && outcome !== "passed");
  return about(wanting ?? proven ?? tests.find(failsAtBase) ?? (tests[0] as TestConclusion));
}
