import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { openJudge } from "../../src/judge/judge";
import { DEFAULTS } from "../../src/policy/defaults";
import { makeRepo, scratchFolder } from "../support/repo";

export const NONE = { decision: "none", rationale: "Nothing found.", citations: [] };

export const divergence = (...citations) => ({ decision: "divergence", rationale: "It is wrong.", citations });

/** A shell line that prints a reply. */
export const printing = (reply) => `cat <<'REPLY'\n${typeof reply === "string" ? reply : JSON.stringify(reply)}\nREPLY`;

/** A judge that files its request, as `$request` in `$here`, and then runs `script`. */
export function standIn(script, name = "judge") {
  const folder = scratchFolder();
  const path = join(folder, name);
  const filed = join(folder, "requests");
  mkdirSync(filed);
  const preamble = `#!/bin/sh\nhere='${folder}'\nrequest=$(mktemp "$here/requests/XXXXXX")\ncat > "$request"`;
  writeFileSync(path, `${preamble}\n${script}\n`, { mode: 0o755 });
  return {
    path,
    folder,
    read: (file) => readFileSync(join(folder, file), "utf8"),
    requests: () => readdirSync(filed).map((file) => readFileSync(join(filed, file), "utf8")),
  };
}

export const judgeOf = (agent, settings = {}) => openJudge(agent, { ...DEFAULTS, ...settings }, process.cwd());

export const userMessage = (request) => JSON.parse(request).messages.at(-1).content;

export const ratesRepo = (more = {}) =>
  makeRepo(
    { "rates.py": "def price(kilos):\n    assert kilos > 0\n    return kilos * 4\n", "zones.py": "HOME = 'NO'\n" },
    { "rates.py": "def price(kilos):\n    return max(kilos, 1) * 4\n", ...more },
  );

export const CITED = { path: "rates.py", line: 2, quote: "return max(kilos, 1) * 4" };

export const open = (text, tests = []) => ({ id: text, text, reason: "It is a judgment.", tests });

/** Built here, so that no scanner takes this file for a leak. */
export const KEY = ["ghp", "Zq8Rk2Lm9Xw4Tb7Yc1Vd6Nf3Hg5Js0PaEuIo"].join("_");

/** Whether a process is gone, given a moment to die. An orphan may stay a zombie where nothing reaps it. */
export async function hasEnded(pid) {
  for (let tries = 0; tries < 100; tries++) {
    const state = Bun.spawnSync(["ps", "-o", "stat=", "-p", pid]).stdout.toString().trim();
    if (state === "" || state.startsWith("Z")) return true;
    await Bun.sleep(20);
  }
  return false;
}
