import { expect, test } from "bun:test";
import {
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { AGENTS } from "../../../src/agents";
import { markedBlock } from "../../../src/setup/edits/marked-block";
import { add, remove } from "../../../src/setup/edits/reversible-edit";
import { hookEntries, installedHooks } from "../../../src/setup/hooks/entries";
import { scratchFolder } from "../../support/repo";

const RUNS = { seed: 8, numRuns: 150 };
const parse = (text) => JSON.parse(text.replace(/^\uFEFF/, ""));

/** Lays a file (or none, for null), perhaps behind a link, and checks both guarantees. Gives the installed text. */
function roundTrip(name, addition, original, linked) {
  const root = scratchFolder();
  const [path, real] = [join(root, name), join(root, linked ? "elsewhere" : name)];
  if (original !== null || linked) mkdirSync(dirname(path), { recursive: true });
  if (original !== null) writeFileSync(real, original, { mode: 0o600 });
  if (linked) symlinkSync(real, path);

  expect(add(root, name, addition)).toBe(true);
  const installed = readFileSync(real, "utf8");
  expect(add(root, name, addition)).toBe(false);
  expect(remove(root, name, addition)).toBe(true);
  expect(existsSync(real) ? readFileSync(real, "utf8") : null).toBe(original);
  expect(remove(root, name, addition)).toBe(false);
  if (linked) expect(lstatSync(path).isSymbolicLink()).toBe(true);
  if (original !== null) expect(lstatSync(real).mode & 0o777).toBe(0o600);
  else if (!linked) expect(readdirSync(root)).toEqual([]);
  return installed;
}

const saved = (text) =>
  fc
    .tuple(text, fc.constantFrom("", "\uFEFF"), fc.constantFrom("", "\n", "\n\n"), fc.constantFrom("\n", "\r\n"))
    .map(([body, bom, end, lineEnd]) => (bom + body + end).replaceAll("\n", lineEnd));

function settingsText({ grouped, hooks }) {
  const handler = fc.record({ type: fc.constant("command"), command: fc.constantFrom("echo é😀", "shipmoor scan") });
  const item = grouped
    ? fc.record({ matcher: fc.constant("Bash"), hooks: fc.array(handler, { maxLength: 2 }) })
    : handler;
  const events = fc.dictionary(
    fc.constantFrom("Other", ...hooks.map(({ event }) => event)),
    fc.array(item, { maxLength: 2 }),
  );
  const value = fc.record(
    { version: fc.constant(1), hooks: events, env: fc.jsonValue({ maxDepth: 1 }) },
    { requiredKeys: [] },
  );
  return fc
    .tuple(value, fc.constantFrom("", "  ", "    ", "\t"), fc.constantFrom("", " ", "\n\n"))
    .map(([settings, indent, inside]) =>
      JSON.stringify(settings, null, indent).replace(/(^|":\s?)([{[])(?=[\]}])/g, `$1$2${inside}`),
    );
}

test.each(AGENTS)("$name's settings: twice is once, and removal gives back every byte", ({ settings: format }) => {
  const files = fc.option(saved(fc.oneof({ arbitrary: settingsText(format), weight: 9 }, fc.constant(""))));
  const holds = (original, linked) => {
    const installed = roundTrip(format.file, hookEntries(format, format.file), original, linked);
    expect(installedHooks(parse(installed), format)).toEqual(format.hooks);
    if (!original?.trim()) return;
    const { hooks = {}, ...rest } = parse(original);
    expect(parse(installed)).toMatchObject(rest);
    for (const [event, items] of Object.entries(hooks))
      expect(parse(installed).hooks[event].slice(0, items.length)).toEqual(items);
    if (original.includes("\r\n")) expect(installed).not.toMatch(/[^\r]\n/);
  };
  fc.assert(fc.property(files, fc.boolean(), holds), RUNS);
});

test("instructions: twice is once, and removal gives back every byte", () => {
  const lines = fc.array(
    fc.oneof(fc.constantFrom("", "# Rules  ", "<!-- note -->", "---"), fc.string({ unit: "grapheme" })),
  );
  const files = fc.option(saved(lines.map((each) => each.join("\n"))));
  const holds = (original, linked, preamble) => {
    const installed = roundTrip("rules/a.md", markedBlock("a.md", "Ours.", preamble), original, linked);
    expect(installed).toStartWith(original || preamble);
    expect(installed).toContain("Ours.");
  };
  fc.assert(fc.property(files, fc.boolean(), fc.constantFrom("", "---\na: b\n---\n"), holds), RUNS);
});

/** The file after adding, the user's `edit`, and removing where there is no receipt, as in a fresh clone. */
function afterLaterEdit(addition, original, edit) {
  const root = scratchFolder();
  const path = join(root, "file");
  writeFileSync(path, original);
  add(root, "file", addition);
  writeFileSync(path, edit(readFileSync(path, "utf8")));
  rmSync(join(root, ".shipmoor"), { recursive: true, force: true });
  remove(root, "file", addition);
  return readFileSync(path, "utf8");
}

test("later edits are kept, also inside a group of ours", () => {
  const mine = { type: "command", command: "echo mine" };
  const edit = (text) => {
    const settings = JSON.parse(text);
    settings.hooks.Stop[0].hooks.push(mine);
    return JSON.stringify({ ...settings, model: "m" });
  };
  const left = afterLaterEdit(hookEntries(AGENTS[0].settings, "file"), '{ "env": {} }', edit);
  expect(JSON.parse(left)).toEqual({ env: {}, hooks: { Stop: [{ hooks: [mine] }] }, model: "m" });
  const block = markedBlock("file", "Ours.");
  expect(afterLaterEdit(block, "Middle.\n", (text) => `Top.\n${text}\nEnd.\n`)).toBe("Top.\nMiddle.\n\nEnd.\n");
  expect(afterLaterEdit(block, "Middle.", (text) => `${text}\nEnd.`)).toBe("Middle.\nEnd.");
});

test("a test hook that the user set up by hand outlives ours", () => {
  const { settings: format } = AGENTS[1];
  const hooks = {
    PostToolUse: [{ matcher: "Bash", hooks: [{ type: "command", command: "shipmoor test-evidence hook" }] }],
  };
  const installed = roundTrip(format.file, hookEntries(format, format.file), JSON.stringify({ hooks }), false);
  expect(installed.match(/test-evidence hook/g)).toHaveLength(1);
});
