import { locateInGit } from "../../../change/git";
import { approve } from "../../../claim/acceptance/approve";
import type { Criterion } from "../../../claim/acceptance/criteria";
import { givenSources, ticketOf } from "../../../claim/intent/intent";
import { EXIT } from "../../../core/errors";
import { clip } from "../../../core/text";
import { renderSections } from "../../../report/terminal";
import { defineCommand } from "../../command";
import { ACCEPTANCE_ARG, TICKET_ARG } from "../../flags/intent";
import { TARGET_ARG } from "../../flags/selection";
import { useColor } from "../../print";

function nextAfter(criteria: readonly Criterion[]): string {
  const unlisted = (wanted: string): Criterion | undefined =>
    criteria.find(({ check, tests }) => check === wanted && tests.length === 0);
  const preserved = unlisted("preserved");
  const make = unlisted("test")
    ? "Make the change, with each tag in the name of its test, then:"
    : "Make the change, then:";
  return preserved
    ? `"${clip(preserved.text, 60)}" lists no tests: put tests, files or folders under its \`tests:\` and approve again, or tag one. ${make}`
    : make;
}

export const command = defineCommand({
  args: { ...TARGET_ARG, ...ACCEPTANCE_ARG, ...TICKET_ARG },
  async run(flags) {
    const { repo } = await locateInGit(flags.target ?? ".");
    const ticket = ticketOf(givenSources(flags));
    const { set, path, pinPath, promotedDraft } = await approve(repo, { typedPath: flags.acceptance, ticket });
    const title = `Approved ${promotedDraft ? "the draft as " : ""}${path}, and staged it with ${pinPath}`;
    const rows = set.criteria.map(({ text, tag, check }) => ({
      tone: "plain" as const,
      text,
      note: check === "test" || check === "preserved" ? `tag ${tag}` : check,
    }));
    const next = { text: nextAfter(set.criteria), command: "shipmoor claim-check" };
    console.log(renderSections([{ title, rows }], [next], useColor()));
    return EXIT.pass;
  },
});
