import type { Repository } from "../../change/git";
import { type Check, failed, passed, warning } from "../../core/check";
import { type AgentStatus, harnessStatus } from "../hooks/status";

export async function checkHooks(repo: Repository): Promise<Check | Check[]> {
  const { agents, mode, problems, trouble } = await harnessStatus(repo);
  const checks = [
    ...agents.flatMap((agent) => checkAgent(agent, mode)),
    ...problems.map(({ cause, fix }) => failed(cause, fix)),
    ...trouble.map(({ at, hook, cause, fix }) => warning(`\`${hook}\` had trouble at ${at}: ${cause}`, fix)),
  ];
  return checks.length > 0 ? checks : passed("none are installed; `shipmoor harness install` adds them");
}

function checkAgent({ title, installed, problems, hint }: AgentStatus, mode: string): Check[] {
  // A fault in the settings of an agent that has none of our hooks does not stop us.
  if (problems.length > 0)
    return problems.map(({ cause, fix }) => (installed ? failed : warning)(`${title}: ${cause}`, fix));
  if (!installed) return [];
  return [hint ? warning(`${title}: installed, but none has fired yet`, hint) : passed(`${title}, in ${mode} mode`)];
}
