// What an agent is taught. It is read in every session, so it is short. A test runs every command in it.

export const SKILLS: Record<string, string> = {
  "shipmoor-intent-contract": `Before you write code for a task, say what must be true when it is done.
1. Run \`shipmoor claim-check init --kind feature\` (or fix, refactor, docs, deps) and fill in .shipmoor/acceptance.yaml: the
   goal in the user's words, and one criterion for each behaviour they asked for. Replace a set left from a finished task.
2. Show the user the criteria. Unless they object, run \`shipmoor claim-check approve\`, which prints each criterion's tag.
3. For each criterion write a test that fails without your change, with the tag in its name: test_retries_ac_1a2b3c4d.`,

  "shipmoor-review": `To check work in progress, run \`shipmoor scan --changed\` for invented imports, stubs and secrets, and
\`shipmoor test-evidence --changed\` for tests that were lost or gutted. Without the flag they check the whole branch.`,

  "shipmoor-fix": `For each finding, mend the cause at the file and line that it names, then run the check again.
\`shipmoor explain python.phantom_import\` explains a rule, given its id. If you think a finding is wrong, leave it and
tell the user why.`,

  "shipmoor-agent-guard": `Never silence a finding. Unless the user asks for it, do not:
- delete, skip or loosen a test, or special-case its input, to get a pass;
- add a shipmoor ignore comment or a line to .shipmoor/test-removals;
- edit .shipmoor.yaml or the hooks, or drop or reword an approved criterion.

Say that the tests pass only after running them on the final code. \`shipmoor test-evidence run\` runs and records them.`,

  "shipmoor-pr-preflight": `Before you say that a task is done, or open a pull request, run \`shipmoor claim-check\`.
- READY: say so. READY_WITH_GAPS: say so, and list the gaps.
- BLOCKED or INCONCLUSIVE: take the next steps that it prints, and run it again. If you cannot, report the verdict as it is.`,
};

export const SKILLS_TEXT = [
  "## Checking your work with shipmoor\n\nThese apply when you change code, not when you only answer a question.",
  ...Object.entries(SKILLS).map(([name, text]) => `### ${name}\n\n${text}`),
].join("\n\n");

export const SLASH_COMMANDS: Record<string, { description: string; text: string }> = {
  shipmoor: {
    description: "Check this branch for faults and for lost or gutted tests",
    text: "Run `shipmoor scan` and `shipmoor test-evidence`. Report the findings, worst first, and offer to mend them.",
  },
  "shipmoor-changed": {
    description: "Check the uncommitted work",
    text: "Run `shipmoor scan --changed` and `shipmoor test-evidence --changed`. Report the findings, worst first, and offer to mend them.",
  },
  "shipmoor-gate": {
    description: "Prove the change against its acceptance criteria",
    text: "Run `shipmoor claim-check`. Report the verdict as it is, with each blocker or gap and its next step.",
  },
  "shipmoor-explain": {
    description: "Explain a shipmoor rule",
    text: "Run `shipmoor explain $ARGUMENTS` and say what the rule means for this code. If no rule was named, run `shipmoor rules` instead.",
  },
};
