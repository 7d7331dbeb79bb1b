// Where a file is made before it is moved into place. A killed process leaves one behind, and the next clears it away.

import { readdirSync, rmSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { codeOf } from "./errors";
import { memo } from "./memo";

/** Open at the end, for the journal that SQLite keeps beside a file. */
const NAME = /^\.shipmoor-(\d+)-\w+\.tmp/;

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) !== "ESRCH";
  }
}

/** Once for each folder, before we make any there: so one with our own id is from an earlier holder of it. */
export const clearTemporaries = memo((folder: string): void => {
  try {
    for (const name of readdirSync(folder)) {
      const pid = Number(NAME.exec(name)?.[1]);
      if (pid && (pid === process.pid || !isRunning(pid))) rmSync(join(folder, name), { force: true });
    }
  } catch {
    // A folder may be ours to write in and not to tidy, as /tmp is.
  }
});

/** An unused name in the folder of `path`. It is partly random, since containers repeat process ids. */
export function temporaryBeside(path: string): string {
  clearTemporaries(resolve(dirname(path)));
  return join(dirname(path), `.shipmoor-${process.pid}-${Math.random().toString(36).slice(2)}.tmp`);
}
