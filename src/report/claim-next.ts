import { emptyChangeHint } from "../change/change";
import { SET_PATH } from "../claim/acceptance/places";
import type { Claim } from "../claim/claim-check";
import type { Evaluated } from "../claim/evaluate";
import type { Ground } from "../claim/verdict";
import { clip, shellQuote } from "../core/text";
import { languageIdOf } from "../languages/registry";
import { isTestCode } from "../languages/test-code";
import type { NextStep } from "./model";

function criterionStep({ criterion, remedy, fixPacket, adjudication }: Evaluated, ground: Ground): NextStep {
  const about = `"${clip(criterion.text, 60)}"`;
  if (ground.kind === "upheld") return { text: `${about}: mend what the judge cites.` };
  if (ground.kind === "abstained")
    return { text: `${about}: ${adjudication?.summary}. Review it, or prove it with a test.` };
  if (!fixPacket || criterion.tests.length > 0) return { text: `${about}: ${remedy}` };
  const [likeliest] = fixPacket.candidates;
  const naming = likeliest ? `If ${likeliest} does, add the tag to it. Otherwise name one:` : "For example:";
  return { text: `${about}: ${remedy} ${naming}`, command: fixPacket.test_name };
}

/** The other way out for criteria with no test, where writing one is not what the task calls for. */
function otherBindings({ criteria, change }: Claim): NextStep[] {
  const unbound = criteria.filter(({ criterion, fixPacket }) => fixPacket && criterion.tests.length === 0);
  const has = (check: string): boolean => unbound.some(({ criterion }) => criterion.check === check);
  const sources = change.files.filter(({ path }) => languageIdOf(path) && !isTestCode(path));
  const mayOnlyRemove = sources.length === 0 || sources.some(({ status }) => status === "deleted");
  const steps: NextStep[] = [];
  if (has("preserved"))
    steps.push({
      text: "Or list old tests, files or folders under a `preserved` criterion's `tests:`, and approve again.",
    });
  if (has("test") && mayOnlyRemove)
    steps.push({
      text: "If no test can show a criterion, as with a removal, give it `check: suite`, `command` or `artifact`, and approve again.",
    });
  return steps;
}

const REVIEW = { text: "Have a person look at each line marked ? before merging." };
const NEW_TASK = {
  text: "These criteria may be for another task than the one given. If so, add that task's to the set, then:",
  command: "shipmoor claim-check approve",
};

function approvalStep({ acceptance: { status, path, stale }, change }: Claim): NextStep {
  if (status === "draft")
    return { text: `Read and edit ${path}, then approve it:`, command: "shipmoor claim-check approve" };
  if (status === "unapproved") {
    const which = path === SET_PATH ? "" : ` --acceptance ${shellQuote(path ?? "")}`;
    return { text: `Read ${path}, then approve it:`, command: `shipmoor claim-check approve${which}` };
  }
  const draftOne = 'shipmoor claim-check --intent-prompt "what was asked"';
  if (stale)
    return { text: "Say what this change must do, and its criteria are drafted from that:", command: draftOne };
  const where = change.head.kind === "worktree" ? "" : ` It has to be in ${change.head.label}.`;
  return { text: `Write down what this change must do.${where}`, command: "shipmoor claim-check init" };
}

function stepsFor(ground: Ground, claim: Claim): NextStep[] {
  if ("criteria" in ground) return ground.criteria.map((at) => criterionStep(claim.criteria[at] as Evaluated, ground));
  if ("cell" in ground) return [{ text: claim.cells[ground.cell]?.remedy ?? `Look into ${ground.cell}.` }];
  if (ground.kind !== "nothing_satisfied") return [approvalStep(claim)];
  return claim.grounds.length > 1 ? [] : [{ text: "Add a criterion that a test, a command or a file can prove." }];
}

/** What stands between this claim and a pass, in the order to do it. */
export function nextSteps(claim: Claim, rerun: string): NextStep[] {
  const { verdict, grounds, change, cells } = claim;
  if (grounds[0]?.kind === "empty_change") return [{ text: emptyChangeHint(change) }];
  const judgeTrouble = claim.judgement.failed ? [{ text: cells.judge?.remedy ?? "" }] : [];
  if (verdict === "READY") return judgeTrouble;
  if (verdict === "READY_WITH_GAPS")
    return [...judgeTrouble, ...(claim.acceptance.intent.agreement === "divergent" ? [NEW_TASK] : []), REVIEW];
  const steps = grounds.flatMap((ground) => stepsFor(ground, claim));
  // A criterion that leans on a cell has that cell's remedy, after its own name.
  const distinct = steps.filter(({ text }, at) => !steps.slice(0, at).some((earlier) => earlier.text.endsWith(text)));
  const otherWays = grounds.some(({ kind }) => kind === "unproven") ? otherBindings(claim) : [];
  return [...distinct, ...otherWays, ...judgeTrouble, { text: "Check again:", command: rerun }];
}
