import { emptyChangeHint } from "../change/change";
import { SET_PATH } from "../claim/acceptance/places";
import type { Claim } from "../claim/claim-check";
import type { Evaluated } from "../claim/evaluate";
import type { Ground } from "../claim/verdict";
import { clip, shellQuote } from "../core/text";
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
    return [...judgeTrouble, { text: "Have a person look at each line marked ? before merging." }];
  const steps = grounds.flatMap((ground) => stepsFor(ground, claim));
  const distinct = [...new Map(steps.map((step) => [step.text, step])).values()];
  return [...distinct, ...judgeTrouble, { text: "Check again:", command: rerun }];
}
