import { installSkills } from "../../../setup/skills/skills";
import { defineCommand } from "../../command";
import { announce, currentRepository, WHICH_AGENT_ARG } from "../../common/installer";

export const command = defineCommand({
  args: WHICH_AGENT_ARG,
  run: async ({ agent }) => announce(installSkills((await currentRepository()).root, agent)),
});
