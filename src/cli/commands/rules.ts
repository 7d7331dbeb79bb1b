import { EXIT } from "../../core/errors";
import { listings, listingsOf } from "../../scan/catalog";
import { RULES } from "../../scan/rules";
import { defineCommand } from "../command";
import { JSON_ARG } from "../flags/output";
import { columns, say, sayJson } from "../print";

function table(): string {
  const rows = RULES.flatMap((rule) => {
    const languages = listingsOf(rule).map(({ language }) => language);
    return [
      [rule.name, rule.severity, rule.summary],
      ["", "", languages.join(", ")],
    ];
  });
  return [columns(rows), "", "A rule's id is <language>.<rule>. For more: shipmoor explain python.phantom_import"].join(
    "\n",
  );
}

export const command = defineCommand({
  args: JSON_ARG,
  async run({ json }) {
    const rules = listings().map(({ id, language, rule: { severity, summary } }) => ({
      id,
      language,
      severity,
      summary,
    }));
    if (json) await sayJson({ schema_version: "shipmoor.rules.v1", rules });
    else say(table());
    return EXIT.pass;
  },
});
