import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Repository } from "../../change/git";
import { inputIn } from "../../change/snapshot";
import { readWorkTree } from "../../change/worktree";
import { parseSet, SET_LIMIT } from "../../claim/acceptance/criteria";
import { setPathsIn } from "../../claim/acceptance/find";
import { verifiedPin } from "../../claim/acceptance/pin";
import { pinPathOf } from "../../claim/acceptance/places";
import { type Check, passed, warning } from "../../core/check";
import { plural, shellQuote } from "../../core/text";
import { openJudge } from "../../judge/judge";
import { configOnDisk } from "../../policy/config";
import { CONFIG_FILE } from "../../policy/defaults";
import type { Config } from "../../policy/schema";

export function checkConfig(root: string): Check {
  configOnDisk(root);
  return passed(existsSync(join(root, CONFIG_FILE)) ? `${CONFIG_FILE} is valid` : "none, so the defaults apply");
}

export async function checkAcceptance(repo: Repository): Promise<Check | Check[]> {
  const { snapshot, untracked } = await readWorkTree(repo);
  const checks = setPathsIn(snapshot).map((path) => {
    const set = parseSet(path, inputIn(snapshot, path, SET_LIMIT) ?? new Uint8Array());
    const pin = inputIn(snapshot, pinPathOf(path), SET_LIMIT);
    if (pin) verifiedPin(path, set, pin);
    return untracked.has(path)
      ? warning(`${path} is not approved`, `Read it, then run: git add ${shellQuote(path)}`)
      : passed(`${path} has ${plural(set.criteria.length, "criterion", "criteria")}`);
  });
  return checks.length > 0 ? checks : passed("no set yet; `shipmoor claim-check init` starts one");
}

/** Finds the judge's program, and does not start it. */
export function checkJudge(root: string, config: Config): Check {
  const judge = openJudge(undefined, config, root);
  return passed(judge ? `found ${judge.agent}` : "none is named, so no model is used");
}
