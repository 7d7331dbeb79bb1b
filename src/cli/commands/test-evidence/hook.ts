import { senderOf } from "../../../agents";
import type { ShellEvent } from "../../../agents/event";
import { readPayload } from "../../../agents/payload";
import { EXIT } from "../../../core/errors";
import { defineCommand } from "../../command";

const ONLY_LOOKS =
  /^\s*((cd|ls|cat|head|tail|grep|rg|sed|awk|find|git|gh|echo|wc|pwd|which|diff|mkdir|rm|cp|mv|curl|jq)\s|\d*\s*$|(ls|pwd)$)/;
const NAMES_TESTS = /(^|[\s/"'])(pytest|unittest|jest|vitest|mocha|nextest|(--)?test(:\S+)?)($|[\s"';|&)])/;
const SHOWS_TOTALS =
  /\d (pass|fail|skip|errors? in)|(pass|fail) \d|^(ok|FAIL)\s|Tests run:|Ran \d|"(Action|numPassedTests|passes)"/m;

/** A rough sieve, so that most commands cost no parser and no git call. Only the shell-line reader can say yes. */
function mayBeTestRun({ command, output, outputFile }: ShellEvent): boolean {
  if (command.split(/[;&|\n]/).every((part) => ONLY_LOOKS.test(part))) return false;
  return NAMES_TESTS.test(command) || outputFile !== null || SHOWS_TOTALS.test(Bun.stripANSI(output));
}

export const command = defineCommand({
  args: {
    dir: {
      type: "string",
      valueHint: "PATH",
      description: "The repository to record in (default: where the tests ran)",
    },
    config: { type: "string", valueHint: "PATH", description: "Take tests.command from this config" },
  },
  async run({ dir, config }) {
    const payload = await readPayload();
    const event = senderOf(payload)?.event(payload);
    if (event?.kind === "shell" && mayBeTestRun(event)) {
      const { recordShellEvent } = await import("../../../evidence/passed/hook");
      await recordShellEvent(event, { dir, configPath: config });
    }
    return EXIT.pass;
  },
});
