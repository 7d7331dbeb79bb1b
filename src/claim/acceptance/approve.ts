import { existsSync, rmSync, statSync } from "node:fs";
import { type Repository, stage } from "../../change/git";
import { readWorkTree } from "../../change/worktree";
import { usageError } from "../../core/errors";
import { inputText, readInput, readInputBytes, writeAtomic } from "../../core/files";
import { pathInside, statePath } from "../../core/state";
import { shellQuote } from "../../core/text";
import { type AcceptanceSet, parseSet, SET_LIMIT } from "./criteria";
import { readDraft, withoutDraftHeader } from "./draft";
import { pinText } from "./pin";
import { DRAFT_NAME, DRAFT_PATH, fromRoot, isSetPath, pinPathOf, SET_PATH } from "./places";

export interface Approval {
  set: AcceptanceSet;
  path: string;
  pinPath: string;
  promotedDraft: boolean;
}

/** Promotes the draft, or takes the set as it stands, then pins it and stages both. */
export async function approve(repo: Repository, options: { typedPath?: string; ticket?: string }): Promise<Approval> {
  const { snapshot, sinceHead } = await readWorkTree(repo);
  const edited = [...sinceHead.keys()].filter((each) => isSetPath(each) && snapshot.has(each));
  const draft = readDraft(repo.root);
  const usual = !draft && edited.length === 1 ? (edited[0] as string) : SET_PATH;
  const path = options.typedPath ? fromRoot(repo.root, options.typedPath) : usual;
  if (path.startsWith("../") || !/\.ya?ml$/.test(path)) {
    throw usageError(`cannot approve ${options.typedPath}`, "Name a YAML file inside the repository.");
  }
  const draftFile = statePath(repo.root, DRAFT_NAME);
  const file = pathInside(repo.root, path);
  const exists = existsSync(file);
  if (!draft && !exists) {
    throw usageError("there is no acceptance set or draft to approve", "Start one with `shipmoor claim-check init`.");
  }

  // A draft replaces only a set that git can give back.
  const committed = snapshot.has(path) && !sinceHead.has(path);
  const drafted = draft && withoutDraftHeader(inputText(DRAFT_PATH, draft, SET_LIMIT));
  const isReplaceable = !exists || (committed && !options.typedPath);
  // A run that was cut short leaves both, the same.
  const promotedDraft = drafted !== null && (isReplaceable || readInput(file, SET_LIMIT, path) === drafted);
  if (draft && !promotedDraft && !options.typedPath && statSync(draftFile).mtimeMs > statSync(file).mtimeMs) {
    throw usageError(
      `approving ${DRAFT_PATH} would overwrite ${path}, which is not committed`,
      `Commit or remove that set, or approve it instead: shipmoor claim-check approve --acceptance ${shellQuote(path)}`,
    );
  }

  const set =
    draft && promotedDraft ? parseSet(DRAFT_PATH, draft) : parseSet(path, readInputBytes(file, SET_LIMIT, path));
  if (promotedDraft) writeAtomic(file, drafted);
  const pinPath = pinPathOf(path);
  writeAtomic(pathInside(repo.root, pinPath), pinText(set, options.ticket));
  await stage(repo, [path, pinPath]);
  if (promotedDraft) rmSync(draftFile, { force: true });
  return { set, path, pinPath, promotedDraft };
}
