import { usageError } from "../core/errors";
import { shellQuote } from "../core/text";
import { ask, git, type Repository } from "./git";

export type Selection =
  | { kind: "default"; branch?: string }
  | { kind: "changed" }
  | { kind: "staged" }
  | { kind: "all" }
  | { kind: "from"; from: string; to?: string }
  | { kind: "diff"; spec: string };

export interface Revision {
  commit: string;
  label: string;
}

export interface Range {
  /** Null when everything counts as new. */
  base: Revision | null;
  head: Revision | "index" | "worktree";
}

const named = (name: string, commit: string): Revision => ({
  commit,
  label: commit.startsWith(name) ? commit.slice(0, 7) : `${name} (${commit.slice(0, 7)})`,
});

const headOf = (repo: Repository): Revision | null => (repo.head ? named("HEAD", repo.head) : null);

export async function resolveRange(repo: Repository, selection: Selection): Promise<Range> {
  switch (selection.kind) {
    case "all":
      return { base: null, head: "worktree" };
    case "changed":
      return { base: headOf(repo), head: "worktree" };
    case "staged":
      return { base: headOf(repo), head: "index" };
    case "from":
      return forked(repo, selection.from, selection.to);
    case "diff": {
      const [, from, dots, to] = /^(.*?)(\.\.\.?)(.*)$/s.exec(selection.spec) ?? [];
      if (!dots) return { base: await revision(repo, selection.spec), head: "worktree" };
      if (dots === "...") return forked(repo, from || "HEAD", to || "HEAD");
      const [base, head] = await Promise.all([revision(repo, from || "HEAD"), revision(repo, to || "HEAD")]);
      return { base, head };
    }
    case "default":
      return (await pullRequestMerge(repo)) ?? { base: await defaultBase(repo, selection.branch), head: "worktree" };
  }
}

function deepen(name: string): string {
  const branch = /^(?:origin\/)?([\w./-]+)$/.exec(name)?.[1];
  const isBranch = branch && branch !== "HEAD" && !/^[0-9a-f]{7,}$/.test(branch);
  const refspec = isBranch ? ` ${shellQuote(`+refs/heads/${branch}:refs/remotes/origin/${branch}`)}` : "";
  return `This is a shallow clone. Run: git fetch --unshallow origin${refspec}`;
}

async function revision(repo: Repository, name: string): Promise<Revision> {
  // CI checkouts often know a branch only by its remote name.
  for (const candidate of [name, `origin/${name}`]) {
    const commit = await ask(repo.root, ["rev-parse", "--verify", "-q", "--end-of-options", `${candidate}^{commit}`]);
    if (commit) return named(candidate, commit);
  }
  const fix = repo.shallow ? deepen(name) : "Name a branch, tag or commit; `git branch -a` lists the branches.";
  throw usageError(`unknown revision '${name}'`, fix);
}

async function mergeBase(repo: Repository, head: string, name: string, tips: string[]): Promise<Revision> {
  const commit = tips.includes(head) ? head : await ask(repo.root, ["merge-base", head, ...tips]);
  if (commit) return named(tips.includes(commit) ? name : `merge base with ${name}`, commit);
  const fix = repo.shallow ? deepen(name) : `Compare them directly with --diff ${shellQuote(name)}.`;
  throw usageError(`no common history with '${name}'`, fix);
}

async function forked(repo: Repository, from: string, to: string | undefined): Promise<Range> {
  const [start, end] = await Promise.all([revision(repo, from), revision(repo, to ?? "HEAD")]);
  const base = await mergeBase(repo, end.commit, from, [start.commit]);
  return { base, head: to === undefined ? "worktree" : end };
}

/** A commit's parents as it records them, which a shallow clone's history may not show. */
export async function parentsOf(repo: Repository, commit: string): Promise<string[]> {
  const header = (await git(repo.root, ["cat-file", "commit", commit])).toString().split("\n\n")[0] ?? "";
  return [...header.matchAll(/^parent (\w+)$/gm)].map((match) => match[1] as string);
}

async function pullRequestMerge(repo: Repository): Promise<Range | null> {
  const { env } = process;
  const isMerge =
    env.GITHUB_EVENT_NAME?.startsWith("pull_request") ||
    /^refs\/pull\/\d+\/merge$/.test(env.GITHUB_REF ?? env.BUILD_SOURCEBRANCH ?? "") ||
    /^merge(d_result|_train)$/.test(env.CI_MERGE_REQUEST_EVENT_TYPE ?? "");
  const built = env.GITHUB_SHA ?? env.CI_COMMIT_SHA ?? env.BUILD_SOURCEVERSION ?? repo.head;
  if (!isMerge || !repo.head || built !== repo.head) return null;
  const [first, second] = await parentsOf(repo, repo.head);
  if (!first || !second) return null;
  if ((await ask(repo.root, ["cat-file", "-e", first])) === null) {
    throw usageError(
      "this shallow clone lacks the pull request's base",
      `Check out with a depth of 2, or run: git fetch --depth=2 origin ${repo.head}`,
    );
  }
  return { base: named("first parent", first), head: named("HEAD", repo.head) };
}

export interface Branch {
  name: string;
  /** Its tips, here and on origin. */
  tips: string[];
  checkedOut: boolean;
  upstream: string | null;
}

const USUAL_DEFAULTS = ["main", "master", "trunk", "develop"];

/** The branch called `wanted`, or else the one that work is merged into. */
export async function findBranch(repo: Repository, wanted?: string): Promise<Branch | null> {
  const names = wanted ? [wanted.replace(/^origin\//, "")] : USUAL_DEFAULTS;
  const refsOf = (name: string): string[] => [
    `refs/heads/${name}`,
    `refs/remotes/origin/${name}`,
    `refs/remotes/${name}`,
  ];
  const format = "--format=%(refname)%00%(objectname)%00%(HEAD)%00%(upstream:short)%00%(symref:lstrip=3)";
  const listing = await git(repo.root, ["for-each-ref", format, "refs/remotes/origin/HEAD", ...names.flatMap(refsOf)]);
  const rows = listing.toString().split("\n");
  const refs = new Map(rows.map((row) => row.split("\0")).map(([ref, ...fields]) => [ref, fields]));

  const advertised = wanted ? undefined : refs.get("refs/remotes/origin/HEAD")?.[3];
  if (advertised && !names.includes(advertised)) return findBranch(repo, advertised);
  const name = advertised || names.find((candidate) => refsOf(candidate).some((ref) => refs.has(ref)));
  if (!name) return null;
  const [, mark, upstream] = refs.get(`refs/heads/${name}`) ?? [];
  const tips = refsOf(name).flatMap((ref) => refs.get(ref)?.[0] ?? []);
  return { name, tips, checkedOut: mark === "*", upstream: upstream || null };
}

async function defaultBase(repo: Repository, configured: string | undefined): Promise<Revision | null> {
  if (!repo.head) return null;
  const wanted = process.env.GITHUB_BASE_REF || process.env.CI_MERGE_REQUEST_TARGET_BRANCH_NAME || configured;
  const branch = await findBranch(repo, wanted);
  if (branch && !branch.checkedOut) return mergeBase(repo, repo.head, branch.name, branch.tips);
  if (!branch && (wanted || repo.shallow)) {
    const fix = repo.shallow ? deepen(wanted ?? "main") : `Run: git fetch origin ${shellQuote(wanted ?? "")}`;
    throw usageError(`this clone lacks the base branch${wanted ? ` '${wanted}'` : ""}`, `${fix}\nOr pass --changed.`);
  }
  const upstream = branch ? branch.upstream : "@{upstream}";
  const tip = upstream && (await ask(repo.root, ["rev-parse", "--verify", "-q", "--end-of-options", upstream]));
  return upstream && tip ? mergeBase(repo, repo.head, upstream, [tip]) : headOf(repo);
}
