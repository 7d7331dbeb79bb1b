import { EXIT } from "../../../core/errors";
import { describeHarness } from "../../../setup/hooks/report";
import { harnessStatus } from "../../../setup/hooks/status";
import { defineCommand } from "../../command";
import { currentRepository } from "../../common/installer";
import { JSON_ARG } from "../../flags/output";
import { say, sayJson } from "../../print";

export const command = defineCommand({
  args: JSON_ARG,
  async run({ json }) {
    const status = await harnessStatus(await currentRepository());
    if (json) await sayJson(status);
    else say(describeHarness(status));
    return EXIT.pass;
  },
});
