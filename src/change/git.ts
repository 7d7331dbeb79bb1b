import { existsSync, realpathSync, statSync } from "node:fs";
import { dirname, relative, resolve } from "node:path";
import { codeOf, operationalError, usageError } from "../core/errors";
import { memo } from "../core/memo";
import { childEnv, runTool, runToolSync, type ToolOptions, type ToolResult } from "../core/process";

export interface Repository {
  /** Absolute, with symlinks resolved. */
  root: string;
  /** The folder that holds objects and refs, shared by linked worktrees. Null outside git. */
  commonDir: string | null;
  /** Null on an unborn branch. */
  head: string | null;
  shallow: boolean;
}

/** A repository, and the repository path that the user pointed at. */
export interface Location {
  repo: Repository;
  target: string;
}

const SETTINGS = { GIT_OPTIONAL_LOCKS: "0", GIT_TERMINAL_PROMPT: "0", LC_ALL: "C" };
const envKeepingGit = memo((keepGit: boolean) => childEnv(SETTINGS, keepGit));
const submodules = new Set<string>();

/** Under a git hook, git's own variables name the index that is being committed. They say nothing of a submodule. */
const toolOptions = (cwd: string, stdin?: string): ToolOptions => ({
  cwd,
  env: envKeepingGit(!submodules.has(cwd)),
  stdin,
});

function explained(error: unknown): unknown {
  return codeOf(error) === "ENOENT" ? operationalError("git is not on PATH", "Install git 2.31 or later.") : error;
}

export async function tryGit(cwd: string, args: string[], stdin?: string): Promise<ToolResult> {
  try {
    return await runTool(["git", ...args], toolOptions(cwd, stdin));
  } catch (error) {
    throw explained(error);
  }
}

/** The output of a git command that had to succeed. */
export function succeeded(args: string[], { exitCode, stdout, stderr }: ToolResult): Buffer {
  if (exitCode === 0) return stdout;
  const cause = stderr.toString().trim().split("\n")[0];
  throw operationalError(
    `git ${args.find((arg) => /^[a-z-]+$/.test(arg) && arg[0] !== "-")} failed: ${cause}`,
    "Run `git status` to see what is wrong with the repository.",
  );
}

export async function git(cwd: string, args: string[], stdin?: string): Promise<Buffer> {
  return succeeded(args, await tryGit(cwd, args, stdin));
}

export function gitSync(cwd: string, args: string[], stdin?: string): Buffer {
  return succeeded(args, runToolSync(["git", ...args], toolOptions(cwd, stdin)));
}

/** The trimmed answer to a question that git may decline, such as resolving a name. */
export async function ask(cwd: string, args: string[]): Promise<string | null> {
  const { exitCode, stdout } = await tryGit(cwd, args);
  return exitCode === 0 ? stdout.toString().trim() : null;
}

/** The records of `-z` output. */
export const records = (output: Buffer): string[] => output.toString().split("\0").slice(0, -1);

/** Finds the repository that holds `path`. Outside git, the folder itself stands in, with no `commonDir`. */
export async function locate(path: string): Promise<Location> {
  if (!existsSync(path)) throw usageError(`no such path: ${path}`, "Name a file or folder inside the repository.");
  const real = realpathSync(path);
  const folder = statSync(real).isDirectory() ? real : dirname(real);
  const args = [
    "rev-parse",
    "--show-toplevel",
    "--git-common-dir",
    "--is-shallow-repository",
    "--verify",
    "-q",
    "HEAD",
  ];
  const answer = await tryGit(folder, args);
  const [root, commonDir, shallow, head] = answer.stdout.toString().split("\n");
  if (root && commonDir) {
    const repo = { root, commonDir: resolve(folder, commonDir), head: head || null, shallow: shallow === "true" };
    return { repo, target: relative(root, real) };
  }
  if (!answer.stderr.includes("not a git repository")) succeeded(args, answer);
  return { repo: { root: folder, commonDir: null, head: null, shallow: false }, target: relative(folder, real) };
}

/** Like `locate`, for commands that mean nothing outside git. */
export async function locateInGit(path: string): Promise<Location> {
  const location = await locate(path);
  if (location.repo.commonDir !== null) return location;
  throw usageError(`not a git repository: ${location.repo.root}`, "Run this inside a repository, or `git init` first.");
}

/** Null for a submodule that is not checked out. */
export async function submoduleAt({ root }: Repository, path: string): Promise<Repository | null> {
  const folder = `${root}/${path}`;
  submodules.add(folder);
  return existsSync(`${folder}/.git`) ? (await locate(folder)).repo : null;
}

/** Stages paths. The one place where we change the user's index, and only at their word. */
export async function stage(repo: Repository, paths: string[]): Promise<void> {
  await git(repo.root, ["--literal-pathspecs", "add", "--force", "--", ...paths]);
}
