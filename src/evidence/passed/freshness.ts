// Whether a report, which does not say what it tested, can be about the selected content.
import { lstatSync, readdirSync, readFileSync, type Stats } from "node:fs";
import { join } from "node:path";
import type { Change } from "../../change/change";
import { parentsOf } from "../../change/range";
import type { WorkTree } from "../../change/worktree";
import { foldersAbove, inFolder } from "../../core/paths";
import { isStatePath } from "../../core/state";

const CI_MARKS = ["CI", "GITHUB_ACTIONS", "GITLAB_CI", "TF_BUILD", "JENKINS_URL", "TEAMCITY_VERSION", "CODEBUILD_CI"];
const CI_COMMITS = [
  "GITHUB_SHA",
  "CI_COMMIT_SHA",
  "BUILD_SOURCEVERSION",
  "CIRCLE_SHA1",
  "BUILDKITE_COMMIT",
  "BITBUCKET_COMMIT",
  "TRAVIS_COMMIT",
  "DRONE_COMMIT_SHA",
  "CODEBUILD_RESOLVED_SOURCE_VERSION",
  "BUILD_VCS_NUMBER",
  "GIT_COMMIT",
];

export const inCi = (): boolean => CI_MARKS.some((name) => !/^(|0|false)$/i.test(process.env[name] ?? ""));

/** Why the CI job's reports may not be about the head, as a clause. Null when they are. */
export async function ciMismatch({ repo, head }: Change): Promise<string | null> {
  const built = CI_COMMITS.map((name) => process.env[name]).find(Boolean);
  if (!built) return "this CI environment does not say which commit it is building";
  const commit = head.commit ?? repo.head;
  if (commit === built || (commit && commit === pullRequestHead() && repo.head === commit)) return null;
  const merged = repo.head === built ? (await parentsOf(repo, built))[1] : undefined;
  return merged === commit ? null : `CI is building ${built.slice(0, 7)}, which is not the head`;
}

/** A workflow may check out the pull request's own head, while GITHUB_SHA names a merge that this clone lacks. */
function pullRequestHead(): unknown {
  try {
    return JSON.parse(readFileSync(process.env.GITHUB_EVENT_PATH ?? "", "utf8")).pull_request.head.sha;
  } catch {
    return null;
  }
}

export interface Edit {
  path: string;
  at: number;
}

/** Making a file stamps the file and its folder within the same tick or two of the kernel's clock. */
const SAME_MOMENT_MS = 12;

/** The latest edit, move or deletion among the project's files. `isOutput` tells those that are not the project's. */
export function lastEdit({ snapshot }: WorkTree, change: Change, isOutput: (path: string) => boolean): Edit {
  const stat = (path: string): Stats | undefined =>
    lstatSync(join(snapshot.repo.root, path), { throwIfNoEntry: false });
  const files = [...snapshot.entries().keys()].filter((path) => !isStatePath(path) && !isOutput(path));
  const folders = new Set(files.flatMap(foldersAbove));
  const own = new Set([...files, ...folders]);
  const gone = change.files.flatMap(({ basePath }) => (basePath && !snapshot.has(basePath) ? basePath : []));
  const emptied = new Set(gone.map((path) => foldersAbove(path).find(stat) ?? ""));

  /** A deletion leaves only its folder's date behind. So does a new cache or log there, which is no edit. */
  function folderEdit(folder: string): Edit | [] {
    const at = stat(folder)?.ctimeMs;
    if (at === undefined) return [];
    const explains = (name: string): boolean => {
      const other = own.has(inFolder(folder, name)) ? undefined : stat(inFolder(folder, name));
      return (
        name !== ".git" &&
        [other?.birthtimeMs, other?.ctimeMs].some((time) => Math.abs((time ?? 0) - at) < SAME_MOMENT_MS)
      );
    };
    const explained = !emptied.has(folder) && readdirSync(join(snapshot.repo.root, folder)).some(explains);
    // A report dates the folder that it is written to, and must still count as the newer of the two.
    return explained ? [] : { path: `${folder || "."}/`, at: at - 0.001 };
  }

  // The change time also moves on a rename, and cannot be set back.
  const edits = [
    ...files.map((path) => ({ path, at: stat(path)?.ctimeMs ?? 0 })),
    ...[...new Set([...folders, ...emptied])].flatMap(folderEdit),
  ];
  return edits.reduce((latest, edit) => (edit.at > latest.at ? edit : latest), { path: "", at: 0 });
}
