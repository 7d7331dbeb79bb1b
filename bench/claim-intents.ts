// Scores intent agreement on model-written, model-labelled pairs ("=" is one task, "!" is two), and on real history:
// a commit's subject should agree with its body, and not with the subject of the commit before it.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { agree } from "../src/claim/intent/agreement";
import { git } from "./support";

const { values, positionals } = parseArgs({ allowPositionals: true, options: { show: { type: "string" } } });

interface Pair {
  same: boolean;
  texts: [string, string];
}

function written(name: string): Pair[] {
  const lines = readFileSync(join(import.meta.dir, "claim-intents", `${name}.txt`), "utf8")
    .trim()
    .split("\n");
  return lines.map((line) => ({ same: line.startsWith("="), texts: line.slice(2).split(" | ") as Pair["texts"] }));
}

function fromHistory(clone: string): Pair[] {
  const log = git(clone, "log", "--no-merges", "-n", "400", "--format=%s%x01%b%x00").split("\0");
  const commits = log
    .map((entry) => entry.trim().split("\x01"))
    .map(([subject = "", body = ""]) => ({
      subject: subject.replace(/ \(#\d+\)$/, ""),
      body: body.replace(/^[\w-]+-by: .*$/gim, "").trim(),
    }));
  return commits.flatMap(({ subject, body }, at): Pair[] => {
    const earlier = commits[at + 1]?.subject;
    return [
      ...(body.length > 200 ? [{ same: true, texts: [subject, body] } satisfies Pair] : []),
      ...(earlier && earlier !== subject ? [{ same: false, texts: [subject, earlier] } satisfies Pair] : []),
    ];
  });
}

const sets = { tuning: written("tuning"), fresh: written("fresh"), history: positionals.flatMap(fromHistory) };
for (const [name, pairs] of Object.entries(sets)) {
  const wrong = pairs.filter(({ same, texts }) => agree(...texts) !== same);
  const count = (same: boolean): string =>
    [wrong, pairs].map((list) => list.filter((pair) => pair.same === same).length).join(" of ");
  console.log(`${name}: wrongly divergent ${count(true)}, wrongly agreeing ${count(false)}`);
  if (values.show === name) for (const { same, texts } of wrong) console.log(same ? "=" : "!", texts.join(" | "));
}
