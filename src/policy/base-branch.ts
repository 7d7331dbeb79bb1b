import type { Repository } from "../change/git";
import { findBranch } from "../change/range";
import { commitSnapshot } from "../change/trees";
import { configAt, configOnDisk, earlierConfigIn } from "./config";

/**
 * `diff.base`, which is needed before there is a base to take settings from. A change could hide its own commits by
 * naming its own branch, so the usual default branch has the first word.
 */
export async function configuredBaseBranch(repo: Repository, configPath?: string): Promise<string | undefined> {
  if (configPath) return configAt(configPath).value.diff.base;
  const asked = configOnDisk(repo.root).value.diff.base;
  if (asked === undefined) return undefined;
  const [usual, named] = await Promise.all([findBranch(repo), findBranch(repo, asked)]);
  const tip = usual?.tips[0];
  if (!tip || usual.name === named?.name || usual.checkedOut) return asked;
  const agreed = earlierConfigIn(await commitSnapshot(repo, tip, usual.name)).diff.base;
  return agreed ?? (named?.checkedOut || asked === "HEAD" ? undefined : asked);
}
