// A node:test reporter that passes on the events that `node-test.ts` reads.
const { appendFileSync } = require("node:fs");
const { join } = require("node:path");

const KINDS = ["test:start", "test:pass", "test:fail", "test:stderr"];

// biome-ignore lint/correctness/useYield: node:test wants a generator, and this one writes to its own file.
module.exports = async function* report(source) {
  for await (const { type, data } of source) {
    if (!KINDS.includes(type)) continue;
    const { name, nesting, file, line, skip, todo, details } = data;
    const cause = details?.error?.cause ?? details?.error;
    const event = {
      type,
      name,
      nesting,
      file,
      line,
      skip: skip ?? todo,
      isSuite: details?.type === "suite",
      failure: details?.error?.failureType,
      message: data.message ?? (cause === undefined ? "" : String(cause?.stack ?? cause)),
    };
    appendFileSync(join(__dirname, "events.jsonl"), `${JSON.stringify(event)}\n`);
  }
};
