import pLimit from "p-limit";
import type { RunResult } from "../core/process";
import { strayTag } from "../core/strays";
import { clip, decodeText, formatBytes } from "../core/text";
import type { Config } from "../policy/schema";
import { type Reply, readReply, tidied } from "./answer";
import { launcherFor } from "./command";

export type Purpose = "criteria" | "tests" | "review";

/** The user's own model, behind one pool of calls that every use of it shares. */
export interface Judge {
  /** The preset or command, as the user gave it. */
  agent: string;
  samples: number;
  quorum: number;
  /** The calls made so far. */
  calls: Record<Purpose | "total", number>;
  /** One call. Whatever goes wrong with it comes back as the reply's `error`. */
  ask(request: string, purpose: Purpose): Promise<Reply>;
}

/** An agent's command line is a heavy process, and its provider limits the rate. */
const POOL_SIZE = 6;
const MAX_REPLY_BYTES = 1 << 20;
/** With stderr, where agents print their progress. */
const FLOOD_BYTES = 8 << 20;
// Our hooks exit at once on the first; Claude Code has refused to start under the second.
const ENV = { SHIPMOOR_JUDGE: "1", CLAUDECODE: undefined };

/**
 * The judge that `--agent` names, else the config's, else null. Throws a usage error for one that cannot start.
 * A command is run from where it was written: the current folder for the flag, `root` for the config.
 */
export function openJudge(flag: string | undefined, config: Config, root: string): Judge | null {
  const agent = (flag ?? config.review.agent)?.trim();
  if (agent === undefined) return null;
  const launch = launcherFor(agent, flag === undefined ? root : process.cwd());
  const seconds = config.claim_check.timeout;
  const limits = { timeoutMs: seconds * 1000, keepBytes: MAX_REPLY_BYTES, floodBytes: FLOOD_BYTES };
  const env = { ...ENV, ...strayTag() };
  const pool = pLimit(POOL_SIZE);
  const calls = { total: 0, criteria: 0, tests: 0, review: 0 };
  const ask: Judge["ask"] = (request, purpose) =>
    pool(async () => {
      calls.total++;
      calls[purpose]++;
      return replyOf(await launch({ stdin: request, env, ...limits }), seconds);
    });
  return { agent, ...config.judge, calls, ask };
}

function replyOf(result: RunResult, seconds: number): Reply {
  const { ending, exitCode, stdout } = result;
  if (ending === "timed_out") return { error: `no reply within ${seconds} s (claim_check.timeout)` };
  if (ending === "flooded" || (result.truncated && stdout.length > MAX_REPLY_BYTES / 2)) {
    return { error: `the reply is over the limit of ${formatBytes(MAX_REPLY_BYTES)}` };
  }
  if (ending === "signalled") return { error: "the judge was ended by a signal" };
  if (exitCode !== 0) {
    const what = ending === "not_started" ? "the judge did not start" : `the judge exited with ${exitCode}`;
    return { error: [what, complaintOf(result)].filter(Boolean).join(": ") };
  }
  let text: string;
  try {
    text = decodeText(stdout, true);
  } catch {
    return { error: "the reply is not UTF-8" };
  }
  return readReply(text);
}

/** Agents report a missing login in their envelope on stdout, and other programs on the last line of stderr. */
function complaintOf({ stdout, stderr }: RunResult): string {
  const reply = readReply(decodeText(stdout));
  if ("error" in reply && reply.said) return reply.said;
  return clip(tidied(Bun.stripANSI(decodeText(stderr)).trim().split("\n").at(-1) ?? ""), 200);
}
