import { claimCheck } from "../../../claim/claim-check";
import { givenSources } from "../../../claim/intent/intent";
import { isStateReadOnly, removeStatements, removeSummary, writeStatements } from "../../../claim/statements";
import { traceOf } from "../../../claim/trace";
import { writeOutput } from "../../../core/files";
import { toJson } from "../../../core/output";
import { shellQuote } from "../../../core/text";
import { openJudge } from "../../../judge/judge";
import { JUDGE_FAILED } from "../../../judge/tally";
import { claimReport } from "../../../report/claim";
import { defineCommand } from "../../command";
import { AGENT_ARG } from "../../flags/agent";
import { KEYLESS_ARG, openAttesting } from "../../flags/attesting";
import { ACCEPTANCE_ARG, INTENT_ARGS } from "../../flags/intent";
import { emitterFor, OUTPUT_ARGS } from "../../flags/output";
import { REPORT_ARG, reportGlobs } from "../../flags/reports";
import { openSelected, SELECTION_ARGS } from "../../flags/selection";
import { warn, withProgress } from "../../print";

export const command = defineCommand({
  args: {
    ...SELECTION_ARGS,
    ...INTENT_ARGS,
    ...ACCEPTANCE_ARG,
    ...REPORT_ARG,
    ...AGENT_ARG,
    "floor-only": { type: "boolean", description: "Use no model, whatever the config says" },
    "vsa-out": { type: "string", valueHint: "PATH", description: "Write the signed statement here, not in .shipmoor/" },
    ...KEYLESS_ARG,
    "trace-out": { type: "string", valueHint: "PATH", description: "Write what ran for each criterion, as JSON" },
    ...OUTPUT_ARGS,
  },
  async run(flags, { full, admit }) {
    // A check that the meter refuses keeps the last statement, which may be the month's last.
    if (!admit) removeSummary(flags["vsa-out"]);
    const emit = emitterFor(flags);
    const given = givenSources(flags);
    const { change, policy } = await openSelected(flags);
    const judge = flags["floor-only"] ? null : openJudge(flags.agent, policy.config, change.repo.root);
    const clearEarlier = (): void => {
      removeSummary(flags["vsa-out"]);
      removeStatements(change.repo.root);
    };
    if (!admit) clearEarlier();
    const attesting = await openAttesting(change, flags, flags["vsa-out"]);
    const request = {
      change,
      policy,
      given,
      judge,
      acceptancePath: flags.acceptance,
      reports: reportGlobs(flags.report, change),
      fullEvidence: full,
      beforeWork: admit && (() => admit().then(clearEarlier)),
    };
    const claim = await withProgress((onProgress) => claimCheck({ ...request, onProgress }));

    const vsaPath = await writeStatements(claim, attesting, flags["vsa-out"]);
    if (!flags["vsa-out"] && isStateReadOnly(change.repo.root))
      warn(`.shipmoor/ cannot be written, so this run's statement is ${vsaPath}. Name another place with --vsa-out.`);
    if (flags["trace-out"]) writeOutput(flags["trace-out"], `${toJson(traceOf(claim))}\n`);
    const rerun = ["shipmoor", ...process.argv.slice(2)].map(shellQuote).join(" ");
    const exitCode = await emit(claimReport(claim, rerun, vsaPath));
    if (claim.judgement.failed) console.error(`shipmoor: ${JUDGE_FAILED}\n${claim.cells.judge?.remedy}`);
    return exitCode;
  },
});
