// A hook never shows its own errors. They are kept per user, since the repository may be unknown, or be the trouble.

import { messageOf, ShipmoorError } from "../core/errors";
import { isWithin } from "../core/paths";
import { maskSecrets } from "../core/secrets";
import { homeFolder, homePath } from "../core/state";
import { clip, oneLine } from "../core/text";
import { appendLog, type Logged, readLog, rotateLog } from "./log";

export interface Trouble {
  /** The command, as in "harness hook". */
  hook: string;
  folder: string;
  cause: string;
  fix: string;
}

const RECENT_MS = 7 * 24 * 3600_000;

const logPath = (): string => homePath("log", "hook-trouble.jsonl");

export function logTrouble(hook: string, error: unknown): void {
  try {
    const fix = error instanceof ShipmoorError ? error.fix : "If it happens again, please report it.";
    const cause = clip(oneLine(maskSecrets(messageOf(error))), 500);
    homeFolder("log");
    rotateLog(logPath());
    appendLog(logPath(), { hook, folder: process.cwd(), cause, fix } satisfies Trouble);
  } catch {
    // There is nowhere left to say it.
  }
}

/** The last week's trouble in a repository, each cause once, newest first. */
export function recentTrouble(root: string): Logged<Trouble>[] {
  const recent = readLog<Trouble>(logPath()).filter(
    ({ folder, at }) => isWithin(root, folder) && Date.parse(at) > Date.now() - RECENT_MS,
  );
  return [...Map.groupBy(recent.reverse(), ({ cause }) => cause).values()].flatMap((same) => same.slice(0, 1));
}
