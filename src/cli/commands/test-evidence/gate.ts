import { writeStatement } from "../../../attest/statement";
import type { Change } from "../../../change/change";
import { usageError } from "../../../core/errors";
import { testEvidenceStatement } from "../../../evidence/passed/statement";
import { gatherTestEvidence, type TestEvidence, type TestEvidenceOptions } from "../../../evidence/test-evidence";
import { allFailed, JUDGE_FAILED } from "../../../judge/tally";
import type { Policy } from "../../../policy/policy";
import { testEvidenceReport } from "../../../report/test-evidence";
import { defineCommand } from "../../command";
import { AGENT_ARG } from "../../flags/agent";
import { KEYLESS_ARG, openAttesting } from "../../flags/attesting";
import { emitterFor, OUTPUT_ARGS } from "../../flags/output";
import { REPORT_ARG, reportGlobs } from "../../flags/reports";
import { FAIL_ON_ARG, openSelected, SELECTION_ARGS } from "../../flags/selection";
import { withProgress } from "../../print";

function withTrials(change: Change, policy: Policy, options: TestEvidenceOptions): Promise<TestEvidence> {
  return withProgress(async (onProgress) => {
    const { trialsFor } = await import("../../../trial/under-policy");
    const trials = await trialsFor(change, policy, onProgress);
    return gatherTestEvidence(change, policy, { ...options, trials }).finally(() => trials.close());
  });
}

export const command = defineCommand({
  args: {
    ...SELECTION_ARGS,
    ...REPORT_ARG,
    "require-passed": { type: "boolean", description: "Exit 4 unless the whole suite passed on this content" },
    ...FAIL_ON_ARG,
    "high-assurance": { type: "boolean", description: "Run tests again, and replay the base's tests on the new code" },
    ...AGENT_ARG,
    "attest-out": { type: "string", valueHint: "PATH", description: "Write the in-toto TestEvidence statement" },
    ...KEYLESS_ARG,
    ...OUTPUT_ARGS,
  },
  async run(flags) {
    const emit = emitterFor(flags);
    const attestOut = flags["attest-out"];
    if (flags.keyless && !attestOut) throw usageError("--keyless has nothing to sign", "Add --attest-out PATH.");
    const { change, policy } = await openSelected(flags);
    const failOn = flags["fail-on"] ?? policy.config.thresholds.fail_on;
    // Only the flag names a judge here: without it, this command runs nothing that the repository's config says.
    const judge = flags.agent
      ? (await import("../../../judge/judge")).openJudge(flags.agent, policy.config, change.repo.root)
      : null;
    const attesting = attestOut && (await openAttesting(change, flags, attestOut));
    const options = { reports: reportGlobs(flags.report, change), judge };
    const evidence = await (flags["high-assurance"]
      ? withTrials(change, policy, options)
      : withProgress(() => gatherTestEvidence(change, policy, options)));
    if (attestOut && attesting) {
      const statement = testEvidenceStatement(attesting.subject, change, { ...evidence, failOn });
      await writeStatement(attestOut, statement, attesting.sign);
    }
    const exitCode = await emit(
      testEvidenceReport(change, evidence, { failOn, requirePassed: flags["require-passed"] }),
    );
    if (evidence.judge && allFailed(evidence.judge.adjudications)) {
      console.error(`shipmoor: ${JUDGE_FAILED}\nCheck that the judge works, or leave --agent out.`);
    }
    return exitCode;
  },
});
