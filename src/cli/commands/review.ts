import { AGENT_NAMES } from "../../agents";
import { givenSources } from "../../claim/intent/intent";
import { EXIT, operationalError, usageError } from "../../core/errors";
import { openJudge } from "../../judge/judge";
import { reviewChange } from "../../judge/review";
import { JUDGE_FAILED } from "../../judge/tally";
import { reviewReport } from "../../report/review";
import { defineCommand } from "../command";
import { AGENT_ARG } from "../flags/agent";
import { INTENT_ARGS } from "../flags/intent";
import { emitterFor, OUTPUT_ARGS } from "../flags/output";
import { openSelected, SELECTION_ARGS } from "../flags/selection";
import { withProgress } from "../print";

export const command = defineCommand({
  args: { ...SELECTION_ARGS, ...AGENT_ARG, ...INTENT_ARGS, ...OUTPUT_ARGS },
  async run(flags) {
    const emit = emitterFor(flags);
    const [intent] = givenSources(flags);
    const { change, policy } = await openSelected(flags);
    const judge = openJudge(flags.agent, policy.config, change.repo.root);
    if (!judge) {
      throw usageError("review needs a judge", `Give --agent ${AGENT_NAMES} or a command, or set review.agent.`);
    }
    const review = await withProgress((update) => {
      update("Waiting for the judge");
      return reviewChange(judge, change, policy, intent?.text);
    });
    await emit(reviewReport(change, judge, review));
    if (review.status === "not_checked")
      throw operationalError(JUDGE_FAILED, `Cause: ${review.adjudication?.rationale}`);
    return EXIT.pass;
  },
});
