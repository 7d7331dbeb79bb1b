// What the `harness` and `skills` commands share.

import { AGENTS } from "../../agents";
import { locate, type Repository } from "../../change/git";
import { EXIT } from "../../core/errors";
import type { Installation } from "../../setup/each-agent";
import type { Args } from "../command";
import { explainFailure } from "../failure";
import { say } from "../print";

const CHOICES = [...AGENTS.map(({ name }) => name), "all"];

export const WHICH_AGENT_ARG = {
  agent: { type: "positional", required: true, options: CHOICES, description: CHOICES.join(", ") },
} as const satisfies Args;

export const LOCAL_ARG = {
  local: { type: "boolean", description: "Use Claude Code's settings.local.json, which is yours alone" },
} as const satisfies Args;

export const currentRepository = async (): Promise<Repository> => (await locate(".")).repo;

/** Prints what was done and what was refused, and returns the exit code. */
export function announce({ lines, refusals }: Installation): number {
  if (lines.length > 0) say(lines.join("\n"));
  return Math.max(EXIT.pass, ...refusals.map((refusal) => explainFailure(refusal)));
}
