import { EXIT } from "../../../core/errors";
import { describeSkills, skillsStatus } from "../../../setup/skills/skills";
import { defineCommand } from "../../command";
import { currentRepository } from "../../common/installer";
import { JSON_ARG } from "../../flags/output";
import { say, sayJson } from "../../print";

export const command = defineCommand({
  args: JSON_ARG,
  async run({ json }) {
    const status = skillsStatus((await currentRepository()).root);
    if (json) await sayJson(status);
    else say(describeSkills(status));
    return EXIT.pass;
  },
});
