import { expect, test } from "bun:test";
import { EXAMPLE_PATHS, listings } from "../../src/scan/catalog";
import { scanned } from "./support";

for (const { id, language, rule, example } of listings()) {
  const path = EXAMPLE_PATHS[language];
  const base = { ...example.beside, ...(example.before && { [path]: `${example.before}\n` }) };
  const findingsFor = async (code) => (await scanned(base, { [path]: code })).findings;

  test(`${id} fires on its bad example and nothing fires on its good one`, async () => {
    const bad = await findingsFor(`${example.bad}\n`);
    expect(bad.map(({ rule_id, severity }) => [rule_id, severity])).toEqual([[id, rule.severity]]);
    expect(await findingsFor(`${example.good}\n`)).toEqual([]);
    expect(await findingsFor(`\uFEFF${example.bad.replaceAll("\n", "\r\n")}\r\n`)).toEqual(bad);
  });
}
