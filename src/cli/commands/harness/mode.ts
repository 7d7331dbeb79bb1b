import { EXIT } from "../../../core/errors";
import { configOnDisk } from "../../../policy/config";
import { CONFIG_FILE, HARNESS_MODES } from "../../../policy/defaults";
import { setMode } from "../../../setup/hooks/mode";
import { defineCommand } from "../../command";
import { currentRepository } from "../../common/installer";
import { say } from "../../print";

export const command = defineCommand({
  args: {
    mode: { type: "positional", options: HARNESS_MODES, description: `${HARNESS_MODES.join(", ")} (default: show it)` },
  },
  async run({ mode }) {
    const { root } = await currentRepository();
    if (mode) setMode(root, mode);
    say(mode ? `harness.mode is now ${mode}, in ${CONFIG_FILE}.` : configOnDisk(root).value.harness.mode);
    return EXIT.pass;
  },
});
