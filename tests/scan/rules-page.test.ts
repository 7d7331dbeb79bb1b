import { expect, test } from "bun:test";
import { RULES_PAGE, rulesPage } from "../../scripts/rules-page";

test("docs/rules.md is current; `bun scripts/rules-page.ts` rewrites it", async () => {
  expect(await Bun.file(RULES_PAGE).text()).toBe(rulesPage());
});
