import { expect, test } from "bun:test";
import { readdirSync, readFileSync, readlinkSync } from "node:fs";
import { join, relative } from "node:path";
import fc from "fast-check";
import { bytesItem, linkItem } from "../../src/trial/layout";
import { sync } from "../../src/trial/sync";
import { scratchFolder } from "../support/repo";

function contentsOf(root) {
  const entries = readdirSync(root, { recursive: true, withFileTypes: true }).filter((entry) => !entry.isDirectory());
  const read = (place, entry) => (entry.isSymbolicLink() ? readlinkSync(place) : readFileSync(place, "utf8"));
  return Object.fromEntries(
    entries.map((entry) => [
      relative(root, join(entry.parentPath, entry.name)),
      read(join(entry.parentPath, entry.name), entry),
    ]),
  );
}

test("a folder ends up the same whatever it held before, and nothing is written through a link", async () => {
  const outside = scratchFolder();
  const path = fc
    .array(fc.constantFrom("a", "b", "é c"), { minLength: 1, maxLength: 3 })
    .map((names) => names.join("/"));
  const item = fc.constantFrom(bytesItem("1"), bytesItem("2"), linkItem(outside));
  const layout = fc.array(fc.tuple(path, item), { maxLength: 6 }).map((pairs) => new Map(pairs));
  const property = fc.asyncProperty(layout, layout, async (first, second) => {
    const [reused, fresh] = [scratchFolder(), scratchFolder()];
    await sync(reused, second, await sync(reused, first, new Map()));
    await sync(fresh, second, new Map());
    expect(contentsOf(reused)).toEqual(contentsOf(fresh));
    expect(readdirSync(outside)).toEqual([]);
  });
  await fc.assert(property, { seed: 1, numRuns: 100 });
});
