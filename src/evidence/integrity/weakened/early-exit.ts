import type { EditedTest } from "../comparison";
import { placeOf, type Suspicion } from "../suspicion";

/** A test that ends the whole process with success. */
export function earlyExit({ base, before, after }: EditedTest): Suspicion | null {
  const exit = after.exits[before.exits.length];
  // `sys.exit` only raises, and the runner reports that as a failure.
  if (!exit || (exit.path.endsWith(".py") && !after.calls.some(({ name }) => name === "_exit"))) return null;
  return {
    signal: "weakened",
    kind: "exit_zero",
    severity: "high",
    test: base,
    base: placeOf(base),
    head: exit,
    message: `${base.id} now ends the run with success, whatever has failed.`,
    fix: "Take the exit out, and mend the tests that then fail.",
  };
}
