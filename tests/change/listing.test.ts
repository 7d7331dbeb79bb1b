import { expect, test } from "bun:test";
import fc from "fast-check";
import { indexEntry, listedFiles } from "../../src/change/listing";
import { entryWith, makeSnapshot, overlay } from "../../src/change/snapshot";
import { childrenIn, nameOf } from "../../src/core/paths";

const name = fc.string({
  unit: fc.constantFrom("a", "0", ".", "é", "😀", "\uFFFD", "\t", "\n"),
  minLength: 1,
  maxLength: 2,
});
const path = fc.array(name, { minLength: 1, maxLength: 3 }).map((names) => names.join("/"));
const paths = fc.uniqueArray(path, { maxLength: 40 });

function listing(listed) {
  const sorted = listed.toSorted((a, b) => Buffer.compare(Buffer.from(a), Buffer.from(b)));
  const output = Buffer.from(sorted.map((each) => `H 100644 ${listed.indexOf(each)} 0\t${each}\0`).join(""));
  return listedFiles(output, (record) => indexEntry(record, true));
}

function expectToHold(files, held, others) {
  const folders = childrenIn(held);
  const found = [...held, ...others].map(files.entry);
  for (const folder of [...folders.keys(), ...others]) expect(files.children(folder)).toEqual(folders.get(folder));
  for (const wanted of [...held, ...others].map(nameOf)) {
    expect(files.pathsWith(wanted).sort()).toEqual(held.filter((each) => each.includes(wanted)).sort());
  }
  expect([...files.entries().keys()].sort()).toEqual(held.toSorted());
  for (const [at, asked] of [...held, ...others].entries()) {
    expect(found[at]?.path).toBe(held.includes(asked) ? asked : undefined);
    expect(files.entries().get(asked)).toBe(found[at]);
  }
}

test("searching git's list gives the same answers as parsing all of it", () => {
  fc.assert(
    fc.property(paths, paths, (listed, others) => expectToHold(listing(listed), listed, others)),
    { seed: 1 },
  );
});

test("an overlay answers for the files that it adds and removes", () => {
  const holds = fc.property(paths, paths, (listed, added) => {
    const removed = listed.filter((_, at) => at % 2 === 0);
    const changes = new Map([
      ...removed.map((each) => [each, null]),
      ...added.map((each) => [each, entryWith(each, "")]),
    ]);
    const held = [...new Set([...listed.filter((each) => !removed.includes(each)), ...added])];
    expectToHold(overlay(makeSnapshot({ repo: {} }, listing(listed)), changes), held, removed);
  });
  fc.assert(holds, { seed: 1 });
});
