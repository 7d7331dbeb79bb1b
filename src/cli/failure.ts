import { codeOf, EXIT, messageOf, ShipmoorError } from "../core/errors";
import { printable } from "../core/output";
import { oneLine } from "../core/text";
import { logTrouble } from "../harness/trouble";

/** Prints an error and returns its exit code. A hook's is only logged. */
export function explainFailure(error: unknown, hook?: string): number {
  if (hook) {
    logTrouble(hook, error);
    return EXIT.pass;
  }
  const known = error instanceof ShipmoorError;
  const fix = known
    ? error.fix
    : /^E[A-Z]+$/.test(codeOf(error) ?? "") || /^E[A-Z]+: /.test(messageOf(error))
      ? "Check the path's permissions and the free disk space."
      : "This is a fault in shipmoor. Set SHIPMOOR_DEBUG=1 for the details, and please report it.";
  console.error("%s", printable(`shipmoor: ${oneLine(messageOf(error))}\n${fix}`));
  if (process.env.SHIPMOOR_DEBUG && error instanceof Error) console.error("%s", printable(error.stack ?? ""));
  return known ? error.exitCode : EXIT.operational;
}
