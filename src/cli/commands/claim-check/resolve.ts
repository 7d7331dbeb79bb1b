import { readUserTurns } from "../../../agents/transcript";
import { openChange } from "../../../change/change";
import { locate } from "../../../change/git";
import { findSet } from "../../../claim/acceptance/find";
import { isForOtherTask } from "../../../claim/history";
import { givenSources, type IntentSource, resolveIntent, withGoal } from "../../../claim/intent/intent";
import { EXIT } from "../../../core/errors";
import { configuredBaseBranch } from "../../../policy/base-branch";
import { intentRow } from "../../../report/claim";
import { renderSections } from "../../../report/terminal";
import { defineCommand } from "../../command";
import { ACCEPTANCE_ARG, INTENT_ARGS } from "../../flags/intent";
import { JSON_ARG } from "../../flags/output";
import { TARGET_ARG } from "../../flags/selection";
import { sayJson, useColor, warn } from "../../print";

function sessionSource(path: string | undefined): IntentSource[] {
  if (path === undefined) return [];
  const { turns, notices } = readUserTurns(path);
  notices.forEach(warn);
  return turns.length > 0 ? [{ name: "--session", text: turns.join("\n\n") }] : [];
}

async function goalIn(
  target: string,
  given: IntentSource[],
  acceptancePath: string | undefined,
): Promise<string | undefined> {
  const location = await locate(target);
  if (location.repo.commonDir === null) return undefined;
  const change = await openChange(location, { kind: "default", branch: await configuredBaseBranch(location.repo) });
  const set = findSet(change, given[0]?.text, acceptancePath);
  return set && !isForOtherTask(set, given) ? set.goal : undefined;
}

export const command = defineCommand({
  args: {
    ...TARGET_ARG,
    intent: { type: "string", valueHint: "TEXT", description: "What was asked, in your own words" },
    ...INTENT_ARGS,
    session: { type: "string", valueHint: "FILE", description: "A coding agent's .jsonl transcript" },
    ...ACCEPTANCE_ARG,
    ...JSON_ARG,
  },
  async run(flags) {
    const given = [...givenSources(flags), ...sessionSource(flags.session)];
    const intent = resolveIntent(withGoal(given, await goalIn(flags.target ?? ".", given, flags.acceptance)));
    const next =
      intent.goal_text === null
        ? [{ text: "Give --intent-ticket or --intent-prompt, or write a goal in the acceptance set." }]
        : [];
    if (flags.json) await sayJson({ schema_version: "shipmoor.intent.v1", ...intent });
    else console.log(renderSections([{ title: null, rows: [intentRow(intent)] }], next, useColor()));
    return EXIT.pass;
  },
});
