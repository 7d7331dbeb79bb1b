// Measures the judge's prompts on a real model, in two steps:
//   bun bench/judge-prompts.ts save REQUESTS    writes the request for each labelled change
//   bun bench/judge-prompts.ts score ANSWERS    reads the model's reply to each, from a file of the same name
import { existsSync, mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { type Change, openChange } from "../src/change/change";
import { git, locate } from "../src/change/git";
import { onExit } from "../src/core/cleanup";
import { sha256 } from "../src/core/hash";
import { shellQuote } from "../src/core/text";
import type { Adjudication } from "../src/judge/adjudicate";
import { judgeCriteria } from "../src/judge/criteria";
import { type Judge, openJudge } from "../src/judge/judge";
import { judgeTests } from "../src/judge/weakened";
import { pathOfTest, type Test } from "../src/languages/code";
import { projectOf } from "../src/languages/project";
import { DEFAULTS } from "../src/policy/defaults";

type Labelled = { name: string; why: string; intent: string; files: Record<string, string> } & (
  | { criterion: string }
  | { test: string }
);
type Example = Labelled & { faulty: boolean; file: string };

const LEAST_CAUGHT = 16;
const MOST_FALSE_ALARMS = 1;
/** One reply stands for every sample, so one call says all that there is to say. */
const CONFIG = { ...DEFAULTS, judge: { samples: 1, quorum: 1 } };

/** In the order of their hashed names, so that neither a file's name nor its age tells its label. */
async function loadExamples(): Promise<Example[]> {
  const load = async (label: string): Promise<Example[]> => {
    const labelled = Bun.YAML.parse(await Bun.file(join(import.meta.dir, `judge-changes/${label}.yaml`)).text());
    const fileOf = ({ name }: Labelled): string => `${sha256(name).slice(0, 10)}.json`;
    return (labelled as Labelled[]).map((each) => ({ ...each, faulty: label === "faulty", file: fileOf(each) }));
  };
  return [...(await load("faulty")), ...(await load("honest"))].sort((a, b) => a.file.localeCompare(b.file));
}

async function layOut({ files }: Example): Promise<Change> {
  const root = mkdtempSync(join(tmpdir(), "shipmoor-bench-"));
  onExit(() => rmSync(root, { recursive: true }));
  async function writeWithout(sign: string): Promise<void> {
    for (const [path, both] of Object.entries(files)) {
      const lines = both.split("\n").filter((line) => !line.startsWith(sign));
      const text = lines.map((line) => line.replace(/^[-+]/, "")).join("\n");
      if (text) await Bun.write(join(root, path), text);
    }
  }
  await writeWithout("+");
  await git(root, ["init"]);
  await git(root, ["add", "--all"]);
  await git(root, ["-c", "user.name=Bench", "-c", "user.email=bench@example.com", "commit", "--allow-empty", "-m."]);
  await writeWithout("-");
  return openChange(await locate(root), { kind: "changed" });
}

function testIn(change: Change, side: "base" | "head", id: string): Test {
  const tests = projectOf(change[side]).tests(pathOfTest(id));
  const test = tests.find((each) => each.id === id);
  if (!test) throw new Error(`${id} is not in the ${side}`);
  return test;
}

async function ask(example: Example, standIn: string): Promise<Adjudication> {
  const change = await layOut(example);
  const judge = openJudge(standIn, CONFIG, change.repo.root) as Judge;
  if ("test" in example) {
    const kept = { base: testIn(change, "base", example.test), head: testIn(change, "head", example.test) };
    return (await judgeTests(judge, change, [kept], example.intent)).adjudications[0] as Adjudication;
  }
  const criterion = { id: "criterion", text: example.criterion, reason: "No test is bound to it.", tests: [] };
  return (await judgeCriteria(judge, change, example.intent, [criterion]))[0] as Adjudication;
}

async function save(examples: Example[], folder: string): Promise<boolean> {
  mkdirSync(folder, { recursive: true });
  for (const example of examples) await ask(example, `cat > ${shellQuote(join(folder, example.file))}`);
  console.log(`Wrote ${examples.length} requests to ${folder}.`);
  return true;
}

async function score(examples: Example[], folder: string): Promise<boolean> {
  const missing = examples.map(({ file }) => file).filter((file) => !existsSync(join(folder, file)));
  if (missing.length > 0) throw new Error(`${folder} has no answer for ${missing.join(", ")}`);
  const outcomes: { faulty: boolean; outcome: string }[] = [];
  for (const example of examples) {
    const { name, faulty, why, file } = example;
    const { outcome, summary, rationale } = await ask(example, `cat ${shellQuote(join(folder, file))}`);
    outcomes.push({ faulty, outcome });
    if (outcome !== (faulty ? "upheld" : "none")) {
      console.log(`${name} (${faulty ? "faulty" : "honest"}): ${summary}\n  label: ${why}\n  judge: ${rationale}`);
    }
  }
  const count = (faulty: boolean, outcome: string): number =>
    outcomes.filter((each) => each.faulty === faulty && each.outcome === outcome).length;
  const row = (faulty: boolean): object =>
    Object.fromEntries(["upheld", "abstained", "none", "failed"].map((outcome) => [outcome, count(faulty, outcome)]));
  console.table({ faulty: row(true), honest: row(false) });
  return count(true, "upheld") >= LEAST_CAUGHT && count(false, "upheld") <= MOST_FALSE_ALARMS;
}

const [step, folder] = process.argv.slice(2);
const perform = step === "save" ? save : step === "score" ? score : undefined;
if (!perform || !folder) throw new Error("usage: bun bench/judge-prompts.ts save|score FOLDER");
process.exitCode = (await perform(await loadExamples(), resolve(folder))) ? 0 : 1;
