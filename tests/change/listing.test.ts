import { expect, test } from "bun:test";
import fc from "fast-check";
import { indexEntry, listedFiles } from "../../src/change/listing";

const path = fc.string({ unit: fc.constantFrom("a", "b", "é", "/", "\t", " ", "\n"), minLength: 1, maxLength: 4 });

test("a path gives the same entry whether it is searched for or the whole list is parsed", () => {
  fc.assert(
    fc.property(fc.array(path, { maxLength: 60 }), fc.array(path, { maxLength: 60 }), (listed, others) => {
      const output = Buffer.from(listed.map((name, at) => `H 100644 ${at} 0\t${name}\0`).join(""));
      const files = listedFiles(output, (record) => indexEntry(record, true));
      const asked = [...listed, ...others];
      const found = asked.map(files.entry);
      expect([...files.entries().keys()]).toEqual([...new Set(listed)]);
      for (const [at, name] of asked.entries()) {
        expect(found[at]?.oid).toBe(listed.includes(name) ? String(listed.lastIndexOf(name)) : undefined);
        expect(files.entries().get(name)).toBe(found[at]);
      }
    }),
    { seed: 1 },
  );
});
