// `skills install`, `uninstall` and `status`.

import { existsSync } from "node:fs";
import { join } from "node:path";
import { AGENTS } from "../../agents";
import type { Agent } from "../../agents/agent";
import { attempt, ShipmoorError } from "../../core/errors";
import { agentsNamed, forEachAgent, type Installation } from "../each-agent";
import { markedBlock } from "../edits/marked-block";
import { openProjectFile } from "../edits/project-file";
import { type Addition, add, remove } from "../edits/reversible-edit";
import { SKILLS, SKILLS_TEXT, SLASH_COMMANDS } from "./texts";

interface Part {
  file: string;
  block: Addition;
}

const skillsPart = ({ instructions: { file, preamble } }: Agent): Part => ({
  file,
  block: markedBlock(file, SKILLS_TEXT, preamble),
});

function commandParts({ instructions: { commands } }: Agent): Part[] {
  return Object.entries(commands ? SLASH_COMMANDS : {}).map(([name, { description, text }]) => {
    const file = `${commands}/${name}.md`;
    return { file, block: markedBlock(file, text, `---\ndescription: ${description}\n---\n`) };
  });
}

/** The user has a command of their own by this name. */
function isTaken(root: string, { file, block }: Part): boolean {
  const { text } = openProjectFile(root, file);
  return text !== null && !block.isIn(text);
}

function hiddenNotice(root: string, { title, instructions: { file, hiddenBy } }: Agent): string[] {
  const isHidden = hiddenBy && existsSync(join(root, hiddenBy));
  return isHidden ? [`${title} reads ${hiddenBy} instead of ${file}, so it will not see the skills.`] : [];
}

export function installSkills(root: string, name: string): Installation {
  return forEachAgent(agentsNamed(name), (agent) => {
    const skills = skillsPart(agent);
    const { taken = [], free = [] } = Object.groupBy(commandParts(agent), (part) =>
      isTaken(root, part) ? "taken" : "free",
    );
    const changed = [skills, ...free].filter(({ file, block }) => add(root, file, block));
    const notes = [
      ...(free.length > 0
        ? [`Commands: ${free.map(({ file }) => file.replace(/.*(\/.+)\.md$/, "$1")).join(", ")}`]
        : []),
      ...taken.map(({ file }) => `${file} is your own, and is left as it is.`),
      ...hiddenNotice(root, agent),
    ];
    const done = changed.length > 0 ? "skills installed in" : "the skills are already in";
    return [`${agent.title}: ${done} ${skills.file}.`, ...notes.map((note) => `  ${note}`)];
  });
}

export function uninstallSkills(root: string, name: string): Installation {
  return forEachAgent(agentsNamed(name), (agent) => {
    const skills = skillsPart(agent);
    const changed = [skills, ...commandParts(agent)].filter(({ file, block }) => remove(root, file, block));
    return [`${agent.title}: ${changed.length > 0 ? "skills removed from" : "no skills of ours in"} ${skills.file}.`];
  });
}

export interface SkillsStatus {
  schema_version: "shipmoor.skills-status.v1";
  skills: string[];
  agents: { agent: string; title: string; file: string; installed: boolean; problems: string[] }[];
}

function stateOf(root: string, agent: Agent): { installed: boolean; problems: string[] } {
  const textOf = ({ file }: Part): string => openProjectFile(root, file).text ?? "";
  const skills = skillsPart(agent);
  if (!skills.block.isIn(textOf(skills))) return { installed: false, problems: [] };
  const ours = [skills, ...commandParts(agent).filter((part) => !isTaken(root, part))];
  const isCurrent = ours.every((part) => part.block.addTo(textOf(part)) === textOf(part));
  const outdated = isCurrent ? [] : [`They are out of date. Run \`shipmoor skills install ${agent.name}\`.`];
  return { installed: true, problems: [...outdated, ...hiddenNotice(root, agent)] };
}

export function skillsStatus(root: string): SkillsStatus {
  const agents = AGENTS.map((agent) => {
    const state = attempt(() => stateOf(root, agent));
    const found = state instanceof ShipmoorError ? { installed: false, problems: [`${state.message}.`] } : state;
    return { agent: agent.name, title: agent.title, file: agent.instructions.file, ...found };
  });
  return { schema_version: "shipmoor.skills-status.v1", skills: Object.keys(SKILLS), agents };
}

export const describeSkills = ({ agents }: SkillsStatus): string =>
  agents
    .flatMap(({ agent, title, file, installed, problems }) => [
      `${title}: ${installed ? `installed in ${file}` : `not installed (shipmoor skills install ${agent})`}`,
      ...problems.map((problem) => `  ${problem}`),
    ])
    .join("\n");
