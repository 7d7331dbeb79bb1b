import { senderOf } from "../../../agents";
import { readPayload } from "../../../agents/payload";
import { EXIT } from "../../../core/errors";
import { mayBeTestRun } from "../../../evidence/passed/sieve";
import { defineCommand } from "../../command";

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
