import { z } from "zod";
import { AGENT_NAMES } from "../agents";
import type { Repository } from "../change/git";
import { findBranch } from "../change/range";
import { readWorkTree } from "../change/worktree";
import { languageIdOf } from "../languages/registry";
import { DEFAULTS } from "../policy/defaults";
import { configFile } from "../policy/schema";
import { buildScriptIn } from "../runners/javascript/shared";

export const configJsonSchema = (): object => ({ title: "shipmoor config", ...z.toJSONSchema(configFile) });

/** A config that spells out the defaults and what was detected. It changes nothing, so committing it loosens nothing. */
export async function starterConfig(repo: Repository): Promise<string> {
  const [{ snapshot }, branch] = await Promise.all([readWorkTree(repo), repo.commonDir ? findBranch(repo) : null]);
  const languages = [...new Set([...snapshot.entries().keys()].flatMap((path) => languageIdOf(path) ?? []))].sort();
  return `# Every key is optional. For an editor, \`shipmoor init --schema\` prints the JSON Schema.
schema_version: 1

# Paths that get no findings.
# ignore: ["vendor/**"]

languages:
  # All are analysed unless you list some. Found here:
  # enabled: [${languages.join(", ")}]

rules:
  # disabled: [debug.console]
  # severity_overrides: { error.swallowed: high }

thresholds:
  fail_on: ${DEFAULTS.thresholds.fail_on} # for scan and test-evidence: critical, high, medium, low or none

diff:
  # base: ${JSON.stringify(branch?.name ?? "main")} # the branch that work is merged into
  only_introduced: ${DEFAULTS.diff.only_introduced}

tests:
  # command: make test # runs the whole suite
  # reports: ["reports/*.xml"] # JUnit XML
  timeout: ${DEFAULTS.tests.timeout} # seconds for each run

build:
  # command: ${buildScriptIn(snapshot) ?? "make build"} # runs in each throwaway copy, before its tests

review:
  # agent: claude # the judge: ${AGENT_NAMES}, or a command

claim_check:
  timeout: ${DEFAULTS.claim_check.timeout} # seconds for each call to the judge

judge:
  samples: ${DEFAULTS.judge.samples}
  quorum: ${DEFAULTS.judge.quorum}

harness:
  mode: ${DEFAULTS.harness.mode} # observe, feedback or block
  max_feedback_cycles: ${DEFAULTS.harness.max_feedback_cycles}
`;
}
