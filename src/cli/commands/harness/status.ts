import { EXIT } from "../../../core/errors";
import { describeHarness } from "../../../setup/hooks/report";
import { harnessStatus } from "../../../setup/hooks/status";
import { defineCommand } from "../../command";
import { JSON_ARG } from "../../flags/output";
import { say, sayJson } from "../../print";
import { currentRepository } from "../../shared/installer";

export const command = defineCommand({
  args: JSON_ARG,
  async run({ json }) {
    const status = await harnessStatus(await currentRepository());
    if (json) await sayJson(status);
    else say(describeHarness(status));
    return EXIT.pass;
  },
});
