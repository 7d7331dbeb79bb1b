import { afterDeath } from "./cleanup";
import { lazy } from "./memo";
import type { Env } from "./process";

// Three times over, since a stray may fork while it is being looked for.
const SWEEP = `for _ in 1 2 3; do
  kill -s KILL $(grep -lsF "$1" /proc/[0-9]*/environ | cut -d/ -f3) || break
done`;

/**
 * A child's process group ends with it, but a daemon or a test's browser leaves the group. This is a variable for the
 * child's environment, by which such strays are found and ended once we are gone. Only Linux lets us look.
 */
export const strayTag = lazy((): Env => {
  if (process.platform !== "linux") return {};
  const tag = crypto.randomUUID();
  afterDeath(SWEEP, `SHIPMOOR_RUN=${tag}`);
  return { SHIPMOOR_RUN: tag };
});
