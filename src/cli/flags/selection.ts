import { type Change, openChange } from "../../change/change";
import { type Location, locate, locateInGit } from "../../change/git";
import type { Selection } from "../../change/range";
import { usageError } from "../../core/errors";
import { SEVERITIES, type Severity } from "../../core/finding";
import { configuredBaseBranch } from "../../policy/base-branch";
import { loadPolicy, type Policy } from "../../policy/policy";
import type { Args, Values } from "../command";

export const TARGET_ARG = {
  target: { type: "positional", description: "A path in the repository (default: .)" },
} as const satisfies Args;

export const SELECTION_ARGS = {
  target: { type: "positional", description: "A path that finds the repository and narrows the report (default: .)" },
  changed: { type: "boolean", description: "Check uncommitted work: HEAD to the work tree" },
  staged: { type: "boolean", description: "Check what is staged: HEAD to the index" },
  from: { type: "string", valueHint: "REV", description: "Check from the merge base with this revision" },
  to: { type: "string", valueHint: "REV", description: "With --from: check up to this revision, not the work tree" },
  diff: { type: "string", valueHint: "SPEC", description: "Check A, A..B or A...B, as git diff reads them" },
  all: { type: "boolean", description: "Treat every file as new" },
  config: { type: "string", valueHint: "PATH", description: "Use this config, trusted as given" },
} as const satisfies Args;

export const FAIL_ON_ARG = {
  "fail-on": {
    type: "enum",
    options: ["none", ...SEVERITIES],
    description: "The lowest severity that fails (default: high)",
  },
} as const satisfies Args;

type SelectionFlags = Values<typeof SELECTION_ARGS>;

async function selectionOf(flags: SelectionFlags, { repo }: Location): Promise<Selection> {
  const chosen = (["changed", "staged", "from", "diff", "all"] as const).filter((flag) => flags[flag]);
  if (chosen.length > 1)
    throw usageError(`--${chosen[0]} and --${chosen[1]} select different changes`, "Give one of them.");
  if (flags.to && !flags.from) throw usageError("--to needs --from", "Give both, or use --diff A..B.");
  if (flags.from) return { kind: "from", from: flags.from, to: flags.to };
  if (flags.diff) return { kind: "diff", spec: flags.diff };
  if (flags.all || repo.commonDir === null) return { kind: "all" };
  if (flags.changed || flags.staged) return { kind: flags.staged ? "staged" : "changed" };
  return { kind: "default", branch: await configuredBaseBranch(repo, flags.config) };
}

/** The rules are loaded only if a change edits severity overrides. */
const usualSeverity = (pattern: string): Severity =>
  (require("../../scan/catalog") as typeof import("../../scan/catalog")).usualSeverity(pattern);

/** The change that the flags select, and the settings that judge it. */
export async function openSelected(
  flags: SelectionFlags,
  { worksOutsideGit = false } = {},
): Promise<{ change: Change; policy: Policy }> {
  const needsGit = !worksOutsideGit || flags.changed || flags.staged || flags.from || flags.diff;
  const location = await (needsGit ? locateInGit : locate)(flags.target ?? ".");
  const change = await openChange(location, await selectionOf(flags, location));
  return { change, policy: loadPolicy(change, { configPath: flags.config, usualSeverity }) };
}
