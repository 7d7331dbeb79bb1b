import { EXIT } from "../core/errors";
import { describeHarness } from "../setup/harness-report";
import { harnessStatus } from "../setup/harness-status";
import { defineCommand } from "./command";
import { JSON_ARG } from "./emit";
import { currentRepository } from "./installer";
import { say, sayJson } from "./print";

export const command = defineCommand({
  args: JSON_ARG,
  async run({ json }) {
    const status = await harnessStatus(await currentRepository());
    if (json) sayJson(status);
    else say(describeHarness(status));
    return EXIT.pass;
  },
});
