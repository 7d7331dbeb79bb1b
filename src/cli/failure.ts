import { codeOf, EXIT, messageOf, ShipmoorError } from "../core/errors";
import { printable } from "../core/output";
import { oneLine } from "../core/text";
import { logTrouble } from "../harness/trouble";

const CHECK_THE_DISK = "Check the path's permissions and the free disk space.";
const OUR_FAULT = "This is a fault in shipmoor. Set SHIPMOOR_DEBUG=1 for the details, and please report it.";

const isOfTheSystem = (error: unknown): boolean =>
  /^(E[A-Z]+$|SQLITE_(FULL|IOERR|READONLY|CANTOPEN))/.test(codeOf(error) ?? "") || /^E[A-Z]+: /.test(messageOf(error));

/** Prints an error and returns its exit code. A hook's is only logged. */
export function explainFailure(error: unknown, hook?: string): number {
  if (hook) {
    logTrouble(hook, error);
    return EXIT.pass;
  }
  const known = error instanceof ShipmoorError;
  const fix = known ? error.fix : isOfTheSystem(error) ? CHECK_THE_DISK : OUR_FAULT;
  console.error("%s", printable(`shipmoor: ${oneLine(messageOf(error))}\n${fix}`));
  if (process.env.SHIPMOOR_DEBUG && error instanceof Error) console.error("%s", printable(error.stack ?? ""));
  return known ? error.exitCode : EXIT.operational;
}
