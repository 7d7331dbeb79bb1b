// `harness status` for a person.

import { RECORD_TESTS } from "../../agents/settings";
import { oneLine, plural } from "../../core/text";
import type { AgentStatus, HarnessStatus, Problem } from "./status";

const timeOf = (at: string): string => `${at.slice(0, 19).replace("T", " ")} UTC`;
const problemLine = ({ cause, fix }: Problem): string => oneLine(`Problem: ${cause}. ${fix}`);
const indented = (lines: string[]): string[] => lines.map((line) => `  ${line}`);
const section = (title: string, lines: string[]): string[] => (lines.length > 0 ? ["", title, ...indented(lines)] : []);

function hookLine({ event, matcher, command, installed, last_fired }: AgentStatus["hooks"][number]): string {
  const [fired, never] =
    command === RECORD_TESTS ? ["last test run recorded", "no test run recorded"] : ["last fired", "never fired"];
  const state = !installed ? "missing" : last_fired ? `${fired} ${timeOf(last_fired)}` : never;
  return `${`${event} ${matcher ?? ""}`.padEnd(47)}${state}`;
}

function agentLines({ agent, title, installed, files, hooks, problems, hint }: AgentStatus): string[] {
  const state = installed ? `installed in ${files.join(" and ")}` : `not installed (shipmoor harness install ${agent})`;
  const details = [...(installed ? hooks.map(hookLine) : []), ...problems.map(problemLine), ...(hint ? [hint] : [])];
  return [`${title}: ${state}`, ...indented(details)];
}

function firingLines({ at, agent, event, action, findings, claim }: HarnessStatus["recent"][number]): string[] {
  const listed = findings.map((each) => `[${each.severity}] ${each.path}:${each.start_line} ${each.rule_id}`);
  const details = [...listed.slice(0, 5), ...(listed.length > 5 ? ["…"] : []), ...(claim ? [claim] : [])];
  return [`${timeOf(at)} ${agent} ${event}: ${action.replace("_", " ")}`, ...indented(details.map(oneLine))];
}

export function describeHarness(status: HarnessStatus): string {
  const trouble = status.trouble.map(({ at, hook, cause, fix }) => oneLine(`${timeOf(at)} ${hook}: ${cause}. ${fix}`));
  return [
    `Mode: ${status.mode}, with at most ${plural(status.max_feedback_cycles, "feedback cycle")}`,
    ...status.problems.map(problemLine),
    "",
    ...status.agents.flatMap(agentLines),
    ...section("Recent findings", status.recent.flatMap(firingLines)),
    ...section("Trouble in the hooks themselves", trouble),
  ].join("\n");
}
