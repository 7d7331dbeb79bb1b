// The state of the hooks, for `harness status` and `doctor`. It writes nothing.

import { AGENTS } from "../../agents";
import type { Agent } from "../../agents/agent";
import { type Hook, RECORD_TESTS } from "../../agents/settings";
import { openChange } from "../../change/change";
import type { Repository } from "../../change/git";
import { attempt, ShipmoorError } from "../../core/errors";
import { which } from "../../core/process";
import { lastRecordedRun } from "../../evidence/passed/passed";
import { type Firing, firingsIn } from "../../harness/journal";
import type { Logged } from "../../harness/log";
import { recentTrouble, type Trouble } from "../../harness/trouble";
import { configOnDisk, configOrDefaults } from "../../policy/config";
import { openProjectFile } from "../edits/project-file";
import { faultsIn, hookEntries, installedHooks, readSettings } from "./entries";

export interface Problem {
  /** A clause. */
  cause: string;
  /** A sentence. */
  fix: string;
}

export interface AgentStatus {
  agent: string;
  title: string;
  installed: boolean;
  /** The settings files that hold our hooks. */
  files: string[];
  /** For the hooks that record test runs, `last_fired` is the last run recorded, by whomever. */
  hooks: { event: string; matcher: string | null; command: string; installed: boolean; last_fired: string | null }[];
  /** What keeps the hooks from running. */
  problems: Problem[];
  /** What the user may still have to do, while no hook has fired. */
  hint: string | null;
}

export interface HarnessStatus {
  schema_version: "shipmoor.harness-status.v1";
  mode: string;
  max_feedback_cycles: number;
  agents: AgentStatus[];
  /** What keeps every agent's hooks from working. */
  problems: Problem[];
  /** The last hooks that found something, newest first. */
  recent: Logged<Firing>[];
  /** The hooks' own errors, newest first. */
  trouble: Logged<Trouble>[];
}

const MOST_RECENT = 5;

const problemOf = ({ message, fix }: ShipmoorError): Problem => ({ cause: message, fix });

/** What an agent's settings files hold of ours, and what is wrong with them. */
export function hooksOf(root: string, agent: Agent): { files: string[]; hooks: Set<Hook>; problems: Problem[] } {
  const { settings: format } = agent;
  const found = { files: [] as string[], hooks: new Set<Hook>(), problems: [] as Problem[] };
  const fix = `${agent.title} may run none of the hooks until that is changed.`;
  for (const file of [format.file, format.localFile ?? []].flat()) {
    const failure = attempt(() => {
      const text = openProjectFile(root, file).text ?? "";
      const settings = readSettings(text, file);
      if (hookEntries(format, file).isIn(text)) found.files.push(file);
      for (const hook of installedHooks(settings, format)) found.hooks.add(hook);
      found.problems.push(...faultsIn(settings, format).map((fault) => ({ cause: `in ${file}, ${fault}`, fix })));
    });
    if (failure) found.problems.push({ cause: failure.message, fix });
  }
  if (found.files.length > 0 && found.hooks.size < format.hooks.length) {
    const flag = found.files.includes(format.file) ? "" : " --local";
    const command = `shipmoor harness install ${agent.name}${flag}`;
    found.problems.push({ cause: "some hooks are missing or out of date", fix: `Run \`${command}\`.` });
  }
  return found;
}

export function surroundingProblems({ root, commonDir }: Repository): Problem[] {
  const config = attempt(() => configOnDisk(root));
  const problems = [
    !which("shipmoor") && {
      cause: "shipmoor is not on PATH, so an agent cannot run the hooks",
      fix: "Add its folder to the PATH that the agent starts with.",
    },
    commonDir === null && { cause: "the hooks do nothing outside a git repository", fix: "Run `git init`." },
    config instanceof ShipmoorError && problemOf(config),
  ];
  return problems.filter((problem) => problem !== false);
}

function agentStatus(root: string, agent: Agent, firings: Logged<Firing>[], lastRun: string | null): AgentStatus {
  const { files, hooks, problems } = hooksOf(root, agent);
  const own = firings.filter((firing) => firing.agent === agent.name);
  const lastFired = (hook: Hook): string | null =>
    hook.command === RECORD_TESTS
      ? (hooks.has(hook) && lastRun) || null
      : (own.findLast(({ event }) => event === hook.event)?.at ?? null);
  return {
    agent: agent.name,
    title: agent.title,
    installed: files.length > 0,
    files,
    hooks: agent.settings.hooks.map((hook) => ({
      event: hook.event,
      matcher: hook.matcher ?? null,
      command: hook.command,
      installed: hooks.has(hook),
      last_fired: lastFired(hook),
    })),
    problems,
    hint: files.length > 0 && own.length === 0 ? agent.settings.trust : null,
  };
}

export async function harnessStatus(repo: Repository): Promise<HarnessStatus> {
  const firings = firingsIn(repo.root);
  const run = repo.commonDir && (await lastRecordedRun(await openChange({ repo, target: "" }, { kind: "changed" })));
  const agents = AGENTS.map((agent) =>
    agentStatus(repo.root, agent, firings, run ? new Date(run.at).toISOString() : null),
  );
  const eventful = firings.filter(({ action }) => action !== "none");
  return {
    schema_version: "shipmoor.harness-status.v1",
    ...configOrDefaults(repo.root).harness,
    agents,
    problems: agents.some(({ installed }) => installed) ? surroundingProblems(repo) : [],
    recent: eventful.slice(-MOST_RECENT).reverse(),
    trouble: recentTrouble(repo.root).slice(0, MOST_RECENT),
  };
}
