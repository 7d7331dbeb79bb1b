import { accessSync, constants, existsSync, lstatSync, mkdirSync, realpathSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { operationalError } from "./errors";
import { writeAtomic } from "./files";
import { isWithin } from "./paths";

export const STATE_FOLDER = ".shipmoor";

const IGNORE_RULES = `# Run output stays out of git. Acceptance sets, their pins and test-removals are yours to commit.
*
!/acceptance.yaml
!/acceptance.json
!/acceptance/
!/acceptance/*.yaml
!/acceptance/*.json
!/test-removals
`;

export const isStatePath = (path: string): boolean => isWithin(STATE_FOLDER, path);

/** The place on disk of a repository path. Refuses one that a symlinked folder would carry out of the repository. */
export function pathInside(root: string, path: string): string {
  const absolute = join(root, path);
  let folder = dirname(absolute);
  while (!existsSync(folder)) folder = dirname(folder);
  if (!isWithin(realpathSync(root), realpathSync(folder))) {
    throw operationalError(
      `refusing to write ${path}: a symlink leads out of the repository`,
      `Replace the link at or above ${folder} with a folder.`,
    );
  }
  return absolute;
}

/** The place on disk of `.shipmoor/<name>`, ready to be written without showing up in `git status`. */
export function statePath(root: string, name: string): string {
  const ignoreFile = pathInside(root, `${STATE_FOLDER}/.gitignore`);
  if (!existsSync(ignoreFile)) writeAtomic(ignoreFile, IGNORE_RULES);
  return pathInside(root, `${STATE_FOLDER}/${name}`);
}

/** A path below the per-user folder. */
export function homePath(...parts: string[]): string {
  const home = process.env.SHIPMOOR_HOME || join(process.env.HOME || require("node:os").homedir(), ".shipmoor");
  return resolve(home, ...parts);
}

/** Makes a folder in the per-user one. It ignores itself, since a CI job may put its home inside the checkout. */
export function homeFolder(name: string): string {
  const folder = homePath(name);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const ignoreFile = join(folder, ".gitignore");
  if (!existsSync(ignoreFile)) writeAtomic(ignoreFile, "*\n");
  return folder;
}

/** A folder that only this user can write, for what we can make again. A read-only home falls back to the temp folder. */
export function cacheFolder(name: string): string {
  try {
    return privateFolder(join(homeFolder("cache"), name));
  } catch {
    const spare = privateFolder(join(process.env.TMPDIR || "/tmp", `shipmoor-${process.getuid?.()}`));
    return privateFolder(join(spare, name));
  }
}

function privateFolder(path: string): string {
  mkdirSync(path, { recursive: true, mode: 0o700 });
  accessSync(path, constants.W_OK);
  const stat = lstatSync(path);
  if (!stat.isDirectory() || stat.uid !== process.getuid?.() || stat.mode & 0o022) {
    throw operationalError(`${path} is not private to this user`, "Set SHIPMOOR_HOME to a folder of your own.");
  }
  return path;
}
