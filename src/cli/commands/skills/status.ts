import { EXIT } from "../../../core/errors";
import { describeSkills, skillsStatus } from "../../../setup/skills/skills";
import { defineCommand } from "../../command";
import { JSON_ARG } from "../../flags/output";
import { say, sayJson } from "../../print";
import { currentRepository } from "../../shared/installer";

export const command = defineCommand({
  args: JSON_ARG,
  async run({ json }) {
    const status = skillsStatus((await currentRepository()).root);
    if (json) await sayJson(status);
    else say(describeSkills(status));
    return EXIT.pass;
  },
});
