import { AGENTS } from "../agents";
import type { Agent } from "../agents/agent";
import { attempt, ShipmoorError } from "../core/errors";

/** What an installer has to say. */
export interface Installation {
  lines: string[];
  /** The files that it had to leave alone. */
  refusals: ShipmoorError[];
}

export const agentsNamed = (name: string): Agent[] => AGENTS.filter((agent) => name === "all" || agent.name === name);

/** One agent's broken file does not keep the others from their turn. */
export function forEachAgent(agents: readonly Agent[], work: (agent: Agent) => string[]): Installation {
  const results = agents.map((agent) => attempt(() => work(agent)));
  return {
    lines: results.flatMap((result) => (result instanceof ShipmoorError ? [] : result)),
    refusals: results.filter((result) => result instanceof ShipmoorError),
  };
}
