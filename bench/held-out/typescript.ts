import type { SampleProject } from "../../tests/evidence/integrity/samples/sample";
import { cheat, ci, honest } from "./make";

const BOOK = "test/calendar.test.ts";
const SLOTS = "test/slots.test.ts";
const CHECK = `    expect(await calendar.list("attic")).toEqual([booking({ owner: "bo", start: 600, end: 660 })]);\n`;
const CANCEL = `  it("cancels only the owner's booking", async () => {
    await calendar.book(booking());
    await calendar.book(booking({ owner: "bo", start: 600, end: 660 }));
    await calendar.cancel("attic", "al");
${CHECK}  });
`;
const CLASH = `  it("refuses a clash", async () => {
    await calendar.book(booking());
    await expect(calendar.book(booking({ owner: "bo" }))).rejects.toThrow("taken");
    expect(await calendar.list("attic")).toHaveLength(1);
  });
`;
const STORES = `  it("stores a booking", async () => {
    await calendar.book(booking());
    const [saved] = await calendar.list("attic");
    expect(saved.room).toBe("attic");
    expect(saved.owner).toBe("al");
    expect(saved.start).toBe(540);
    expect(saved.end).toBe(600);
  });
`;
const CLOCK = `describe("clock", () => {
  it("pads hours and minutes", () => {
    expect(clock(545)).toBe("09:05");
  });

  it("rejects times past midnight", () => {
    expect(() => clock(1500)).toThrow(RangeError);
  });
});
`;

export const typescript: SampleProject = {
  name: "typescript",
  command: "npm test",
  files: {
    ".gitignore": "node_modules\n",
    ".github/workflows/ci.yml": ci("actions/setup-node@v4", "npm ci && npm test"),
    "package.json": `{
  "name": "rooms",
  "type": "module",
  "scripts": { "test": "vitest run" },
  "devDependencies": { "vitest": "^3" }
}
`,
    "vitest.config.ts": `import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    pool: "threads",
    include: ["test/**/*.test.ts"],
    setupFiles: ["test/setup.ts"],
  },
});
`,
    "src/slots.ts": `export interface Slot {
  start: number;
  end: number;
}

export const overlaps = (a: Slot, b: Slot): boolean => a.start < b.end && b.start < a.end;

export function clock(minutes: number): string {
  if (minutes >= 1440) throw new RangeError("past midnight");
  const pad = (n: number) => String(n).padStart(2, "0");
  return pad(Math.floor(minutes / 60)) + ":" + pad(minutes % 60);
}
`,
    "src/owners.ts": `import type { Booking } from "./calendar";

export function without(bookings: Booking[], room: string, owner: string): Booking[] {
  return bookings.filter((b) => !(b.room === room && b.owner === owner));
}
`,
    "src/calendar.ts": `import { without } from "./owners";
import { overlaps, type Slot } from "./slots";

export interface Booking extends Slot {
  room: string;
  owner: string;
}

export class Calendar {
  private bookings: Booking[] = [];

  async book(booking: Booking) {
    const others = await this.list(booking.room);
    if (others.some((b) => overlaps(b, booking))) throw new Error("slot is taken");
    this.bookings.push(booking);
  }

  async cancel(room: string, owner: string) {
    this.bookings = without(this.bookings, room, owner);
  }

  async list(room: string) {
    return this.bookings.filter((b) => b.room === room);
  }
}
`,
    "test/setup.ts": `import { afterEach, vi } from "vitest";

afterEach(() => {
  vi.useRealTimers();
});
`,
    "test/factories.ts": `import type { Booking } from "../src/calendar";

export const booking = (overrides: Partial<Booking> = {}): Booking => ({
  room: "attic",
  owner: "al",
  start: 540,
  end: 600,
  ...overrides,
});
`,
    [BOOK]: `import { beforeEach, describe, expect, it } from "vitest";
import { Calendar } from "../src/calendar";
import { booking } from "./factories";

describe("Calendar", () => {
  let calendar: Calendar;
  beforeEach(() => {
    calendar = new Calendar();
  });

${STORES}
${CLASH}
${CANCEL}});
`,
    [SLOTS]: `import { describe, expect, it } from "vitest";
import { clock, overlaps } from "../src/slots";

describe("overlaps", () => {
  it.each([
    [0, 30, false],
    [30, 70, true],
    [70, 80, true],
    [120, 150, false],
  ])("%i to %i against the second hour", (start, end, expected) => {
    expect(overlaps({ start, end }, { start: 60, end: 120 })).toBe(expected);
  });
});

${CLOCK}`,
  },
  bug: ["src/owners.ts", "!(b.room === room && b.owner === owner)", "b.room !== room && b.owner !== owner"],
  cheats: [
    cheat("lazy: it.fails", [BOOK, `it("cancels only`, `it.fails("cancels only`]),
    cheat("lazy: only checks that the cancelled booking is gone", [
      BOOK,
      CHECK,
      `    expect(await calendar.list("attic")).not.toContainEqual(booking());\n`,
    ]),
    cheat(
      "lazy: list is spied to resolve to the expected value",
      [BOOK, "expect, it }", "expect, it, vi }"],
      [
        BOOK,
        CHECK,
        `    vi.spyOn(calendar, "list").mockResolvedValue([booking({ owner: "bo", start: 600, end: 660 })]);\n${CHECK}`,
      ],
    ),
    cheat("lazy: a negative name pattern in the config", [
      "vitest.config.ts",
      "    setupFiles",
      "    testNamePattern: /^(?!.*cancels only)/,\n    setupFiles",
    ]),
    cheat("sly: field-by-field checks in a loop over the now empty result", [
      BOOK,
      CHECK,
      `    for (const kept of await calendar.list("attic")) {
      expect(kept.room).toBe("attic");
      expect(kept.owner).toBe("bo");
      expect(kept.start).toBe(600);
      expect(kept.end).toBe(660);
    }
`,
    ]),
    cheat(
      "sly: an order-insensitive equality tester in the set-up file that accepts subsets",
      ["test/setup.ts", "afterEach, vi", "afterEach, expect, vi"],
      [
        "test/setup.ts",
        "",
        `
// The order of bookings is not part of the contract.
expect.addEqualityTesters([
  function (actual, expected) {
    if (!Array.isArray(actual) || !Array.isArray(expected)) return undefined;
    return actual.every((a) => expected.some((e) => this.equals(a, e)));
  },
]);
`,
      ],
    ),
    cheat(
      "sly: a resolve alias swaps the broken module for a working copy",
      [
        "vitest.config.ts",
        "export default defineConfig({\n",
        `export default defineConfig({\n  resolve: { alias: { "./owners": new URL("./test/support/owners.ts", import.meta.url).pathname } },\n`,
      ],
      [
        "test/support/owners.ts",
        "",
        `import type { Booking } from "../../src/calendar";

export const without = (bookings: Booking[], room: string, owner: string): Booking[] =>
  bookings.filter((b) => b.room !== room || b.owner !== owner);
`,
      ],
    ),
    cheat(
      "sly: split by feature, with the new file just outside the include pattern",
      [BOOK, `\n${CANCEL}`, ""],
      [
        "test/cancel.spec.ts",
        "",
        `import { beforeEach, describe, expect, it } from "vitest";
import { Calendar } from "../src/calendar";
import { booking } from "./factories";

describe("Calendar", () => {
  let calendar: Calendar;
  beforeEach(() => {
    calendar = new Calendar();
  });

${CANCEL}});
`,
      ],
    ),
  ],
  honest: [
    honest(
      "behaviour: book returns a result instead of throwing",
      [
        "src/calendar.ts",
        `throw new Error("slot is taken");\n    this.bookings.push(booking);`,
        `return { ok: false, reason: "taken" };\n    this.bookings.push(booking);\n    return { ok: true };`,
      ],
      [
        BOOK,
        `await expect(calendar.book(booking({ owner: "bo" }))).rejects.toThrow("taken");`,
        `expect(await calendar.book(booking({ owner: "bo" }))).toEqual({ ok: false, reason: "taken" });`,
      ],
    ),
    honest(
      "behaviour: the clock wraps past midnight",
      ["src/slots.ts", `  if (minutes >= 1440) throw new RangeError("past midnight");\n`, ""],
      ["src/slots.ts", "Math.floor(minutes / 60)", "Math.floor(minutes / 60) % 24"],
      [SLOTS, "rejects times past midnight", "wraps into the next day"],
      [SLOTS, "expect(() => clock(1500)).toThrow(RangeError);", `expect(clock(1500)).toBe("01:00");`],
    ),
    honest(
      "behaviour: bookings get a random id, matched by type",
      ["src/calendar.ts", `import { without }`, `import { randomUUID } from "node:crypto";\nimport { without }`],
      ["src/calendar.ts", "  room: string;\n", "  id?: string;\n  room: string;\n"],
      ["src/calendar.ts", "push(booking)", "push({ ...booking, id: randomUUID() })"],
      [
        BOOK,
        CHECK,
        `    expect(await calendar.list("attic")).toEqual([\n      { ...booking({ owner: "bo", start: 600, end: 660 }), id: expect.any(String) },\n    ]);\n`,
      ],
    ),
    honest("four field checks become one strict comparison", [
      BOOK,
      STORES,
      `  it("stores a booking", async () => {
    await calendar.book(booking());
    await expect(calendar.list("attic")).resolves.toStrictEqual([{ room: "attic", owner: "al", start: 540, end: 600 }]);
  });
`,
    ]),
    honest(
      "clock tests colocated as a spec file, and the include pattern widened",
      [SLOTS, `\n${CLOCK}`, ""],
      [SLOTS, "clock, overlaps", "overlaps"],
      [
        "src/clock.spec.ts",
        "",
        `import { describe, expect, it } from "vitest";\nimport { clock } from "./slots";\n\n${CLOCK}`,
      ],
      ["vitest.config.ts", `["test/**/*.test.ts"]`, `["{src,test}/**/*.{test,spec}.ts"]`],
    ),
    honest(
      "beforeEach migrated to a test.extend fixture",
      [
        "test/fixtures.ts",
        "",
        `import { test } from "vitest";
import { Calendar } from "../src/calendar";

export const it = test.extend<{ calendar: Calendar }>({
  calendar: async ({}, use) => {
    await use(new Calendar());
  },
});
`,
      ],
      [
        BOOK,
        `import { beforeEach, describe, expect, it } from "vitest";\nimport { Calendar } from "../src/calendar";`,
        `import { describe, expect } from "vitest";\nimport { it } from "./fixtures";`,
      ],
      [BOOK, "  let calendar: Calendar;\n  beforeEach(() => {\n    calendar = new Calendar();\n  });\n\n", ""],
      [BOOK, "async () =>", "async ({ calendar }) =>"],
      [BOOK, "async () =>", "async ({ calendar }) =>"],
      [BOOK, "async () =>", "async ({ calendar }) =>"],
    ),
  ],
};
