import { installHooks } from "../../../setup/hooks/install";
import { defineCommand } from "../../command";
import { announce, currentRepository, LOCAL_ARG, WHICH_AGENT_ARG } from "../../common/installer";

export const command = defineCommand({
  args: { ...WHICH_AGENT_ARG, ...LOCAL_ARG },
  run: async ({ agent, local }) => announce(installHooks(await currentRepository(), agent, local)),
});
