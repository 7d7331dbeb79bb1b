import type { ShellEvent } from "../../agents/event";

const ONLY_LOOKS =
  /^\s*((cd|ls|cat|head|tail|grep|rg|sed|awk|find|git|gh|echo|wc|pwd|which|diff|mkdir|rm|cp|mv|curl|jq)\s|\d*\s*$|(ls|pwd)$)/;
const NAMES_TESTS = /(^|[\s/"'])(pytest|unittest|jest|vitest|mocha|nextest|(--)?test(:\S+)?)($|[\s"';|&)])/;
const SHOWS_TOTALS =
  /\d (pass|fail|skip|errors? in)|(pass|fail) \d|^(ok|FAIL)\s|Tests run:|Ran \d|"(Action|numPassedTests|passes)"/m;

/** A rough sieve, so that most commands cost no parser and no git call. Only the shell-line reader can say yes. */
export function mayBeTestRun({ command, output, outputFile }: ShellEvent): boolean {
  if (command.split(/[;&|\n]/).every((part) => ONLY_LOOKS.test(part))) return false;
  return NAMES_TESTS.test(command) || outputFile !== null || SHOWS_TOTALS.test(Bun.stripANSI(output));
}
