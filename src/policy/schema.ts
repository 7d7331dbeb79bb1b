import { z } from "zod";
import { caseless, type Loaded, listOf, loadDocument } from "../core/document";
import { SEVERITIES } from "../core/finding";
import { LANGUAGE_IDS } from "../languages/facts";
import { DEFAULTS, HARNESS_MODES } from "./defaults";

const text = z.string().trim().min(1);
const seconds = z.number().positive().max(86_400);
const samples = z.int().min(1).max(15);

const section = <Shape extends z.ZodRawShape>(shape: Shape) => z.strictObject(shape).partial().optional();

/** The file as users write it: every key is optional. */
export const configFile = z.strictObject({
  schema_version: z.literal(1).optional(),
  ignore: listOf(text).optional().describe("Globs of paths that get no findings."),
  languages: section({ enabled: listOf(caseless(LANGUAGE_IDS)).describe("The languages to analyse.") }),
  rules: section({
    disabled: listOf(text).describe("Rule ids, with or without the language."),
    severity_overrides: z.record(text, caseless(SEVERITIES)).describe("A severity for each rule id."),
  }),
  thresholds: section({
    fail_on: caseless([...SEVERITIES, "none"]).describe("The lowest severity that fails scan and test-evidence."),
  }),
  diff: section({
    base: text.describe("The branch that work is merged into."),
    only_introduced: z.boolean().describe("False also reports findings that changed files already had."),
  }),
  tests: section({
    command: text.describe("The shell line that runs the whole suite."),
    reports: listOf(text).describe("Globs of JUnit XML reports."),
    timeout: seconds.describe("Seconds allowed for each test run, build or command."),
  }),
  build: section({ command: text.describe("The shell line that builds the project.") }),
  review: section({ agent: text.describe("The judge: an agent's name, such as claude, or a command.") }),
  claim_check: section({ timeout: seconds.describe("Seconds allowed for each call to the judge.") }),
  judge: section({
    samples: samples.describe("The most times that the judge is asked one question."),
    quorum: samples.describe("How many of those answers must cite a fault."),
  }),
  harness: section({
    mode: caseless(HARNESS_MODES).describe("What the agent hooks do with a finding."),
    max_feedback_cycles: z.int().min(1).max(100).describe("How often an agent is sent back before the user is told."),
  }),
});

type File = z.infer<typeof configFile>;
type Unset = "base" | "command" | "agent";
type Filled<T> = T extends unknown[] | number ? T : Required<Omit<T, Unset>> & Pick<T, keyof T & Unset>;

/** The file with its defaults filled in. */
export type Config = { [Key in keyof File]-?: Filled<NonNullable<File[Key]>> };

function withDefaults(file: File): Config {
  const sections = Object.entries(file).map(([key, value]) => {
    const isSection = typeof value === "object" && !Array.isArray(value);
    return [key, isSection ? { ...(DEFAULTS[key as keyof Config] as object), ...value } : value];
  });
  const config: Config = { ...DEFAULTS, ...Object.fromEntries(sections) };
  const { samples, quorum } = DEFAULTS.judge;
  const scaledQuorum = Math.ceil((config.judge.samples * quorum) / samples);
  return { ...config, judge: { ...config.judge, quorum: file.judge?.quorum ?? scaledQuorum } };
}

const schema = configFile.transform(withDefaults).refine(({ judge }) => judge.quorum <= judge.samples, {
  path: ["judge", "quorum"],
  error: '"judge.quorum" is more than "judge.samples"',
});

export const parseConfig = (name: string, source: string): Loaded<Config> =>
  loadDocument(name, source, {
    what: "config",
    schema,
    fix: "Correct the value; `shipmoor init --print` shows each key.",
  });
