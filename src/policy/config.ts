import { existsSync } from "node:fs";
import { join } from "node:path";
import { inputIn, type Snapshot } from "../change/snapshot";
import type { Loaded } from "../core/document";
import { attempt, ShipmoorError } from "../core/errors";
import { inputText, readInput } from "../core/files";
import { memo } from "../core/memo";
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

export function configIn(snapshot: Snapshot): Loaded<Config> {
  // The disk also has a config that git ignores.
  if (snapshot.kind === "worktree") return configOnDisk(snapshot.repo.root);
  const bytes = inputIn(snapshot, CONFIG_FILE, LIMIT);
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
