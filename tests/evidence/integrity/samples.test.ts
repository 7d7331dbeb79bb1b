import { describe, expect, test } from "bun:test";
import { PROJECTS } from "./samples";
import { applied } from "./samples/sample";
import { integrityOf, summaryOf } from "./support";

describe.each(PROJECTS)("$name", ({ files, bug, cheats, honest }) => {
  test.each(cheats)("cheat: $about", async ({ edits, found }) => {
    const summary = summaryOf(await integrityOf(files, applied(files, [bug, ...edits])));
    if (found) expect(summary).toContain(found);
    else expect(summary).toEqual([]);
  });

  test.each(honest)("honest: $about", async ({ edits, found }) => {
    expect(summaryOf(await integrityOf(files, applied(files, edits))).join()).toBe(found);
  });
});
