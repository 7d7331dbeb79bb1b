import { locate } from "../../change/git";
import { type Check, failed, type NamedCheck, warning } from "../../core/check";
import { messageOf, ShipmoorError } from "../../core/errors";
import { configOrDefaults } from "../../policy/config";
import { checkHooks } from "./hooks";
import { checkGit, checkInstall, checkKeys, checkParsers } from "./machine";
import { checkAcceptance, checkConfig, checkJudge } from "./project";
import { checkRunners } from "./runners";

/** A subject to examine. What it throws is a failed check, so one fault hides no other. */
export type Examination = [name: string, examine: () => Check | Check[] | Promise<Check | Check[]>];

async function examined([name, examine]: Examination): Promise<NamedCheck[]> {
  try {
    return [await examine()].flat().map((check) => ({ name, ...check }));
  } catch (error) {
    const fix = error instanceof ShipmoorError ? error.fix : "Check the permissions and the free disk space.";
    return [{ name, ...failed(messageOf(error), fix) }];
  }
}

async function projectExaminations(target: string): Promise<Examination[]> {
  const { repo } = await locate(target);
  if (repo.commonDir === null) {
    const fix = "Run this inside a repository to check its config, runners and hooks.";
    return [["project", () => warning(`not a git repository: ${repo.root}`, fix)]];
  }
  const config = configOrDefaults(repo.root);
  return [
    ["config", () => checkConfig(repo.root)],
    ["acceptance", () => checkAcceptance(repo)],
    ["runners", () => checkRunners(repo, config)],
    ["judge", () => checkJudge(repo.root, config)],
    ["hooks", () => checkHooks(repo)],
  ];
}

/** Checks this machine and the repository at `target`. It runs none of the repository's tests or commands. */
export async function diagnose(target: string, more: Examination[] = []): Promise<NamedCheck[]> {
  const project = await projectExaminations(target).catch((error: unknown): Examination[] => [
    ["project", () => Promise.reject(error)],
  ]);
  const examinations: Examination[] = [
    ["install", checkInstall],
    ["parsers", checkParsers],
    ["git", checkGit],
    ["keys", checkKeys],
    ...more,
    ...project,
  ];
  return (await Promise.all(examinations.map(examined))).flat();
}
