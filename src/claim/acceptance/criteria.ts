import { z } from "zod";
import { caseless, kindOf, listOf, loadDocument } from "../../core/document";
import { inputText } from "../../core/files";
import { sha256 } from "../../core/hash";
import { oneLine } from "../../core/text";

export const CHECKS = ["test", "preserved", "suite", "build", "scan", "command", "artifact", "judgment"] as const;
export type CheckName = (typeof CHECKS)[number];

export interface Criterion {
  id: string;
  text: string;
  tag: string;
  check: CheckName;
  required: boolean;
  tests: string[];
  run?: string;
  path?: string;
  contains: string[];
  line: number;
}

export interface AcceptanceSet {
  /** A set without one is a standing set. */
  goal?: string;
  criteria: Criterion[];
}

export const SET_LIMIT = { what: "acceptance set", maxBytes: 256 << 10 };
export const MAX_CRITERIA = 200;

export const normalText = (text: string): string => oneLine(text.normalize("NFC"));

export const TAG = /ac_[0-9a-f]{8}/g;

export const tagOf = (text: string): string => `ac_${sha256(normalText(text)).slice(0, 8)}`;

const words = z.preprocess((value) => (typeof value === "number" ? String(value) : value), z.string().trim().min(1));

/** The keys that only some checks read. One that would be silently unused is a mistake. */
const KEY_USERS = { tests: ["test", "preserved"], run: ["command"], path: ["artifact"], contains: ["artifact"] };
const NEEDED_KEY: Partial<Record<CheckName, "run" | "path">> = { command: "run", artifact: "path" };

const fields = z.strictObject({
  id: words.optional(),
  text: words,
  check: caseless(CHECKS).default("test"),
  required: z.boolean().default(true),
  tests: listOf(words).optional(),
  run: words.optional(),
  path: words.optional(),
  contains: listOf(words).optional(),
});

const criterion = z.preprocess(
  (value, context) => {
    if (typeof value === "string") return { text: value };
    const [key, ...more] = kindOf(value) === "mapping" ? Object.keys(value as object) : [];
    if (key !== undefined && more.length === 0 && !(key in fields.shape)) {
      context.addIssue(`a criterion that holds ": " must be in quotes: "${key}: …"`);
    }
    return value;
  },
  fields.superRefine((item, context) => {
    const needed = NEEDED_KEY[item.check];
    if (needed && !item[needed]) context.addIssue(`"check: ${item.check}" needs "${needed}"`);
    for (const [key, users] of Object.entries(KEY_USERS)) {
      if (!(key in item) || users.includes(item.check)) continue;
      context.addIssue({
        code: "custom",
        path: [key],
        message: `"${key}" needs "check: ${users.join('" or "check: ')}"`,
      });
    }
  }),
);

const expectedList = {
  error: ({ code, input }: z.core.$ZodRawIssue): string | undefined =>
    code === "invalid_type" ? `expected a top-level "acceptance_criteria" list, got ${kindOf(input)}` : undefined,
};

const schema = z
  .strictObject(
    {
      schema_version: z.literal(1).optional(),
      goal: words.optional(),
      acceptance_criteria: z.array(criterion, expectedList).min(1).max(MAX_CRITERIA),
    },
    expectedList,
  )
  .superRefine(({ acceptance_criteria: items }, context) => {
    const ids = items.map(({ id }) => id);
    const at = ids.findIndex((id, index) => id !== undefined && ids.indexOf(id) < index);
    if (at < 0) return;
    context.addIssue({
      code: "custom",
      path: ["acceptance_criteria", at],
      message: `the id "${ids[at]}" is used twice`,
    });
  });

const FIX =
  "Each criterion is a line of text, or a mapping with `text`. `shipmoor claim-check init` prints an example.";

export function parseSet(name: string, bytes: Uint8Array): AcceptanceSet {
  const { value, lineOf } = loadDocument(name, inputText(name, bytes, SET_LIMIT), {
    what: SET_LIMIT.what,
    schema,
    fix: FIX,
  });
  const criteria = value.acceptance_criteria.map((item, at): Criterion => {
    const tag = tagOf(item.text);
    const line = lineOf(["acceptance_criteria", at]);
    return { tests: [], contains: [], ...item, id: item.id ?? tag, text: normalText(item.text), tag, line };
  });
  return { goal: value.goal && normalText(value.goal), criteria };
}

/** Hashes of what a set says, which comments, quoting and order do not affect. Pins store them, so they must not change. */
export function hashesOf({ goal, criteria }: AcceptanceSet): { goal: string; criteria: string } {
  const meanings = criteria.map(({ id, text, check, required, tests, run, path, contains }) =>
    JSON.stringify([id, text, check, required, tests.toSorted(), run ?? null, path ?? null, contains.toSorted()]),
  );
  return { goal: sha256(goal ?? ""), criteria: sha256(meanings.sort().join("\n")) };
}
