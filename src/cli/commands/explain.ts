import { EXIT } from "../../core/errors";
import { examplePanels, type Listing, listings } from "../../scan/catalog";
import { unknownWord } from "../arguments";
import { defineCommand } from "../command";
import { JSON_ARG } from "../flags/output";
import { say, sayJson } from "../print";

const wrapped = (text: string): string => Bun.wrapAnsi(text, 100);

/** One rule, with the example of the first language that was asked for. */
function explanation(asked: Listing[]): string {
  const [first] = asked as [Listing];
  const { severity, summary, why, limits, fix } = first.rule;
  const panels = examplePanels(first).map(({ caption, code }) =>
    `${caption}\n${code.replace(/^(?=.)/gm, "    ")}`.trim(),
  );
  return [
    `${asked.map(({ id }) => id).join(", ")} (${severity})\n${summary}.`,
    ...[why, limits, `Fix: ${fix}`].map(wrapped),
    ...panels,
    `If a finding is wrong, silence its line with a comment: shipmoor: ignore[${first.id}] <reason>`,
  ].join("\n\n");
}

const jsonOf = ({ id, language, example, rule: { severity, summary, why, limits, fix } }: Listing): object => ({
  id,
  language,
  severity,
  summary,
  why,
  limits,
  fix,
  example,
});

export const command = defineCommand({
  args: {
    rule: { type: "positional", required: true, description: "A rule id, with or without its language" },
    ...JSON_ARG,
  },
  async run({ rule, json }) {
    const asked = listings(rule.toLowerCase());
    if (asked.length === 0) {
      const known = listings().flatMap(({ id, rule: { name } }) => [name, id]);
      throw unknownWord("rule", rule, known, "Run `shipmoor rules` for the list.");
    }
    if (json) await sayJson({ schema_version: "shipmoor.explain.v1", rules: asked.map(jsonOf) });
    else say([...Map.groupBy(asked, ({ rule }) => rule).values()].map(explanation).join("\n\n\n"));
    return EXIT.pass;
  },
});
