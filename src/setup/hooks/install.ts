// `harness install` and `harness uninstall`.

import type { Agent } from "../../agents/agent";
import type { Repository } from "../../change/git";
import { usageError } from "../../core/errors";
import { agentsNamed, forEachAgent, type Installation } from "../each-agent";
import { add, remove } from "../edits/reversible-edit";
import { hookEntries } from "./entries";
import { hooksOf, surroundingProblems } from "./status";

/** With `local`, "all" means the agents that have such a file: the others' hooks would be shared with the team. */
function chosen(name: string, local: boolean): Agent[] {
  const agents = agentsNamed(name).filter(({ settings }) => !local || settings.localFile);
  if (agents.length > 0) return agents;
  throw usageError(`--local does not apply to ${name}, which has no local settings file`, "Leave --local out.");
}

const fileOf = ({ settings }: Agent, local: boolean): string => (local && settings.localFile) || settings.file;

export function installHooks(repo: Repository, name: string, local: boolean): Installation {
  const { lines, refusals } = forEachAgent(chosen(name, local), (agent) => {
    const file = fileOf(agent, local);
    const changed = add(repo.root, file, hookEntries(agent.settings, file));
    return [
      `${agent.title}: ${changed ? "hooks installed in" : "the hooks are already in"} ${file}.`,
      `  ${agent.settings.trust}`,
      ...hooksOf(repo.root, agent).problems.map(({ cause, fix }) => `  But ${cause}. ${fix}`),
    ];
  });
  const warnings = surroundingProblems(repo).map(({ cause, fix }) => `Warning: ${cause}. ${fix}`);
  const next = `To have the agent plan and prove its work too:\n  shipmoor skills install ${name}`;
  return { lines: lines.length > 0 ? [...lines, ...warnings, next] : [], refusals };
}

export function uninstallHooks({ root }: Repository, name: string, local: boolean): Installation {
  return forEachAgent(chosen(name, local), (agent) => {
    const file = fileOf(agent, local);
    const changed = remove(root, file, hookEntries(agent.settings, file));
    const again = `shipmoor harness uninstall ${agent.name}${local ? "" : " --local"}`;
    const others = hooksOf(root, agent).files.filter((other) => other !== file);
    return [
      `${agent.title}: ${changed ? "hooks removed from" : "no hooks of ours in"} ${file}.`,
      ...others.map((other) => `  They are still in ${other}. To remove those: ${again}`),
    ];
  });
}
