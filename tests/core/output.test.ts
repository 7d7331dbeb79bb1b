import { expect, test } from "bun:test";
import fc from "fast-check";
import { printable, toJson } from "../../src/core/output";
import { maskSecrets } from "../../src/core/secrets";
import { renderMarkdown } from "../../src/report/markdown";

const TOKEN = `ghp_${"a1B2".repeat(9)}`;
const armour = (edge) => `-----${edge} PRIVATE KEY-----`;
const KEY = [armour("BEGIN"), ...Array(3).fill("Ab1+".repeat(16)), armour("END")].join("\n");

test.each([
  TOKEN,
  KEY,
  `"first\\n${TOKEN}"`,
  `?auth=token%20${TOKEN}`,
  "postgres://app:hunter2hunter2@db/x",
  "redis://:hunter2@db",
  ...["api_key =", "apiKey :=", "api_key: str =", "'token' =>", "PRIVATE_KEY ="].map(
    (name) => `${name} "9f8e7d6c5b4a39281706"`,
  ),
  'dbPassword = "hunter2&co!"',
])("secret %# is masked", (secret) => {
  const masked = maskSecrets(`before ${secret} after`);
  expect(masked).toMatch(/^before .*\[masked\][\s\S]* after$/);
  expect(masked).not.toMatch(/a1B2|Ab1\+|hunter2|9f8e/);
  expect(masked.split("\n").length).toBe(secret.split("\n").length);
});

test.each([
  "token = read_token_from_file2(path)",
  "test_refreshes_token_ac_428b1f05",
  "sk-learn-is-a-library",
  'passwordField = "new-password"',
  'password: "{{from_vault}}"',
])("%p is no secret", (text) => {
  expect(maskSecrets(text)).toBe(text);
});

const hostile = fc
  .array(
    fc.constantFrom(
      "\x1b[2J",
      "\x07",
      "\r",
      "\n",
      "\u009b",
      "\u202e",
      "::error::",
      "##[error]",
      " ",
      "<img src=x>",
      "[a](b)",
      "```",
      "*",
      "_",
      "a",
      "# ",
      "&lt;",
      "http://x.y",
    ),
  )
  .map((parts) => parts.join(""));

test("no text drives a terminal or a CI runner, and JSON still carries it exactly", () => {
  fc.assert(
    fc.property(hostile, (text) => {
      for (const out of [printable(text), toJson({ text })])
        expect(out).not.toMatch(/[^\P{Cc}\n]|\u202e|^\s*::|##\[/mu);
      expect(JSON.parse(toJson({ text })).text).toBe(text);
    }),
    { seed: 6, numRuns: 500 },
  );
});

test("no text adds an element to the Markdown summary", () => {
  const elements = (text) => {
    const side = { label: `x${text}x` };
    const rows = [{ tone: "fail", text: `x${text}x`, details: [`x${text}x`], quote: `x${text}` }];
    const report = {
      command: "scan",
      verdict: "FAIL",
      tone: "fail",
      summary: `${text}x`,
      change: { base: side, head: side },
      sections: [{ title: "T", rows }],
      next: [],
    };
    return Bun.markdown.html(renderMarkdown(report), { autolinks: true }).match(/<\w+/g);
  };
  fc.assert(
    fc.property(hostile, (text) => expect(elements(text)).toEqual(elements(""))),
    { seed: 7, numRuns: 500 },
  );
});
