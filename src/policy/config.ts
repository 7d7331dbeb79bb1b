import { existsSync } from "node:fs";
import { join, posix, resolve } from "node:path";
import type { Change } from "../change/change";
import { inputIn, isRegular, MODE, type Snapshot } from "../change/snapshot";
import type { Loaded } from "../core/document";
import { attempt, ShipmoorError } from "../core/errors";
import { inputText, readInput } from "../core/files";
import { memo } from "../core/memo";
import { folderOf } from "../core/paths";
import { CONFIG_FILE, DEFAULTS } from "./defaults";
import type { Config } from "./schema";

const LIMIT = { what: "config", maxBytes: 256 << 10 };
const NO_FILE: Loaded<Config> = { value: DEFAULTS, lineOf: () => 1 };

const parserFor = memo((name: string) =>
  memo((text: string) => (require("./schema") as typeof import("./schema")).parseConfig(name, text)),
);

export const configAt = (path: string, name = path): Loaded<Config> => parserFor(name)(readInput(path, LIMIT, name));

/** The repository's config as it is on disk, for commands that judge no change. */
export function configOnDisk(root: string): Loaded<Config> {
  const path = join(root, CONFIG_FILE);
  return existsSync(path) ? configAt(path, CONFIG_FILE) : NO_FILE;
}

/** The config's own path, and those that its symlinks lead to. */
function pathsToConfig(snapshot: Snapshot): string[] {
  const paths = new Set([CONFIG_FILE]);
  // The set grows while it is walked, and a loop of links ends it.
  for (const path of paths) {
    if (snapshot.entry(path)?.mode === MODE.symlink) paths.add(posix.join(folderOf(path), snapshot.text(path) ?? ""));
  }
  return [...paths];
}

export function editsConfig({ base, head, files }: Change): boolean {
  const paths = new Set<string | null>([base, head].flatMap(pathsToConfig));
  return files.some(({ path, basePath }) => paths.has(path) || paths.has(basePath));
}

export function configIn(snapshot: Snapshot): Loaded<Config> {
  const { root } = snapshot.repo;
  const path = pathsToConfig(snapshot).at(-1) as string;
  const isInGit = isRegular(snapshot.entry(path));
  // The disk also has a config that git ignores, or that a link leads out of the repository to.
  const onDisk = resolve(root, path);
  const mayBeOnDisk = snapshot.kind === "worktree" || (!isInGit && path !== CONFIG_FILE);
  if (mayBeOnDisk && existsSync(onDisk)) return configAt(onDisk, CONFIG_FILE);
  const bytes = isInGit ? inputIn(snapshot, path, LIMIT) : null;
  return bytes ? parserFor(CONFIG_FILE)(inputText(CONFIG_FILE, bytes, LIMIT)) : NO_FILE;
}

/** An earlier config that does not parse cannot judge the change that mends it, so the defaults do. */
export function earlierConfigIn(snapshot: Snapshot): Config {
  try {
    return configIn(snapshot).value;
  } catch {
    return DEFAULTS;
  }
}

/** For commands that report a malformed config themselves, and go on. */
export function configOrDefaults(root: string): Config {
  const loaded = attempt(() => configOnDisk(root));
  return loaded instanceof ShipmoorError ? DEFAULTS : loaded.value;
}
