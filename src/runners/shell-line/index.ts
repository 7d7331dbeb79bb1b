import { posix } from "node:path";
import { parseShell } from "../../languages/shell/parse";
import type { Body, Redirect, Statement, Word } from "../../languages/shell/script";
import { type Flow, flowOf } from "./flow";
import { scriptsRunBy } from "./scripts";
import type { ProjectFiles } from "./scripts/workspaces";
import { expandWords, folderAt, runBuiltin, type Shell, UNKNOWN } from "./state";
import { unwrap } from "./wrappers";

/** Where a stream ends up: in the line's own output, in the next command, or anywhere else. */
export type Sink = "shown" | "piped" | "elsewhere";

/** One program that a line runs, once its wrappers and scripts have been looked through. */
export interface ShellStep extends Flow {
  /** `argv[0]` is a bare name: `python -m pytest` and `.venv/bin/pytest` both give "pytest". Empty for `> file`. */
  argv: string[];
  /** Its words before launchers such as `uv run` were taken off. */
  written: string[];
  /** `argv[0]` with its folder, if it was given one. */
  program: string;
  /** False when a word depends on something that only running the line would tell. That part reads as `UNKNOWN`. */
  exact: boolean;
  /** The variables that the line itself sets for it. */
  env: Record<string, string>;
  /** Null after a `cd` to somewhere unknown. */
  folder: string | null;
  /** The project's scripts that led to it, outermost first, as in "npm test". */
  via: string[];
  stdout: Sink;
  stderr: Sink;
  /** It reads the output of the step before it. */
  piped: boolean;
  /** The files that its redirections write. */
  writes: string[];
  /** From 1, in the text that was read. For a step of a script, the line that ran the script. */
  line: number;
}

export interface ShellContext {
  /** Where the line starts: absolute, or from the repository root. Every path in the result is of the same kind. */
  folder: string;
  /** Reads package.json, Makefiles and shell scripts. Without it, they are not looked through. */
  text?(path: string): string | null;
  /** Without it, a command that runs in the packages of a workspace is not looked through. */
  packagesBelow?: ProjectFiles["packagesBelow"];
  /** The values of variables that the line does not set itself. */
  variables?: Record<string, string | undefined>;
  /** The shell stops at the first failure, or fails a pipe for any member, as CI shells often do. */
  errexit?: boolean;
  pipefail?: boolean;
}

export interface ShellLine {
  /** In the order in which they would start. */
  steps: ShellStep[];
  /** False when part of it did not parse, or it is past our limits. There may then be more steps than these. */
  complete: boolean;
}

/** What a statement inherits from those around it. */
type Setting = Flow & Pick<ShellStep, "stdout" | "stderr" | "piped" | "writes" | "via" | "line"> & { depth: number };

type Reading = ShellLine & ProjectFiles;

const MAX_NESTING = 8;
const MAX_STEPS = 2000;

/** Reads a shell line without running any of it. */
export function readShellLine(line: string, context: ShellContext = { folder: "" }): ShellLine {
  const {
    folder,
    text = () => null,
    packagesBelow = () => [],
    variables = {},
    errexit = false,
    pipefail = false,
  } = context;
  const reading: Reading = { steps: [], complete: true, text, packagesBelow };
  const shell: Shell = { folder, inherited: variables, env: {}, functions: new Map(), errexit, pipefail, left: false };
  const flow = { masked: false, conditional: false, background: false };
  const streams = { stdout: "shown", stderr: "shown", piped: false } as const;
  readSource(reading, line, shell, { ...flow, ...streams, writes: [], via: [], line: 1, depth: 0 });
  return { steps: reading.steps, complete: reading.complete };
}

function readSource(reading: Reading, source: string, shell: Shell, setting: Setting): void {
  const { statements, wellFormed } = parseShell(source);
  reading.complete &&= wellFormed;
  readStatements(reading, statements, shell, setting);
}

function readStatements(reading: Reading, statements: Statement[], shell: Shell, outer: Setting): void {
  for (const [at, statement] of statements.entries()) {
    if (outer.depth > MAX_NESTING || reading.steps.length > MAX_STEPS) {
      reading.complete = false;
      return;
    }
    const flow = flowOf(statements, at, shell);
    const feeds = statements[at + 1]?.joiner === "|";
    const piped = statement.joiner === "|";
    const setting: Setting = {
      ...outer,
      masked: outer.masked || flow.masked,
      conditional: outer.conditional || flow.conditional || shell.left,
      background: outer.background || flow.background,
      stdout: feeds ? "piped" : outer.stdout,
      piped: piped || outer.piped,
      line: outer.depth === 0 ? statement.line : outer.line,
    };
    for (const redirect of statement.redirects) {
      applyRedirect(setting, redirect, expand(reading, [redirect.target], shell, outer).join(" "), shell.folder);
    }
    readBody(reading, statement.body, feeds || piped || flow.background ? { ...shell } : shell, setting);
  }
}

function applyRedirect(
  setting: Setting,
  { descriptor, operator }: Redirect,
  target: string,
  from: string | null,
): void {
  if (operator.startsWith("<") && operator !== "<>") {
    setting.piped = false;
    return;
  }
  const copied = operator === ">&" && /^\d$/.test(target);
  const sink = (copied && { 1: setting.stdout, 2: setting.stderr }[target]) || "elsewhere";
  const both = operator.startsWith("&") || (operator === ">&" && !copied);
  if (both || (descriptor ?? 1) === 1) setting.stdout = sink;
  if (both || descriptor === 2) setting.stderr = sink;
  if (!copied && target) setting.writes = [...setting.writes, folderAt(from, target) ?? UNKNOWN];
}

function readBody(reading: Reading, body: Body, shell: Shell, setting: Setting): void {
  if (body.kind === "command") readCommand(reading, body, shell, setting);
  else if (body.kind === "function") shell.functions = new Map(shell.functions).set(body.name, body.statements);
  else if (body.kind === "branch") {
    // `if ! pytest; then exit 1; fi` passes the failure on.
    const decides = body.statements.some(({ body }) => body.kind === "command" && /^exit$/.test(firstText(body.words)));
    const conditions = body.conditions.map((condition) => ({ ...condition, negated: false }));
    readStatements(reading, conditions, shell, { ...setting, masked: setting.masked || !decides });
    const inner = { ...shell };
    readStatements(reading, body.statements, inner, { ...setting, conditional: true });
    if (inner.folder !== shell.folder) shell.folder = null;
    Object.assign(shell, { env: inner.env, functions: inner.functions });
  } else readStatements(reading, body.statements, body.kind === "subshell" ? { ...shell } : shell, setting);
}

const firstText = ([word]: Word[]): string => (word?.[0]?.kind === "text" ? word[0].text : "");

/** Expands words, and notes the commands that their substitutions run. */
function expand(reading: Reading, words: Word[], shell: Shell, setting: Setting, masked = true): string[] {
  const hidden: Setting = { ...setting, stdout: "elsewhere", writes: [], masked: setting.masked || masked };
  return expandWords(words, shell, reading.text, (statements) =>
    readStatements(reading, statements, { ...shell }, hidden),
  );
}

function readCommand(reading: Reading, body: Body & { kind: "command" }, shell: Shell, setting: Setting): void {
  const words = expand(reading, body.words, shell, setting);
  const own = { ...shell };
  for (const { name, value } of body.assignments) {
    own.env = { ...own.env, [name]: expand(reading, [value], own, setting, words.length > 0).join(" ") };
  }
  if (words.length === 0) shell.env = own.env;
  const defined = shell.functions.get(words[0] ?? "");
  if (defined) readStatements(reading, defined, shell, { ...setting, depth: setting.depth + 1 });
  else if (words.length > 0 && !runBuiltin(words, shell, setting.conditional))
    readProgram(reading, words, own, setting);
  else if (setting.writes.length > 0) readProgram(reading, [], own, setting);
}

function readProgram(reading: Reading, words: string[], shell: Shell, setting: Setting): void {
  const launch = unwrap({ words, env: shell.env, folder: shell.folder }, reading.text);
  const scripts = scriptsRunBy(launch, reading);
  for (const { source, label, folder, env, masked = false, errexit = false, pipefail = false } of scripts ?? []) {
    const inner = { ...shell, functions: new Map(), folder, env: { ...launch.env, ...env }, errexit, pipefail };
    const via = label ? [...setting.via, label] : setting.via;
    readSource(reading, source, inner, { ...setting, via, masked: setting.masked || masked, depth: setting.depth + 1 });
  }
  if (scripts) return;
  const { depth: _, ...place } = setting;
  const [program = "", ...args] = launch.words;
  const argv = program ? [posix.basename(program), ...args] : [];
  const exact = !words.some((word) => word.includes(UNKNOWN));
  reading.steps.push({ ...place, argv, written: words, program, exact, env: launch.env, folder: launch.folder });
}
