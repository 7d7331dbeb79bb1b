import { existsSync } from "node:fs";
import { join } from "node:path";
import { locateInGit } from "../../../change/git";
import { SET_NAME, SET_PATH } from "../../../claim/acceptance/places";
import { KINDS, scaffold } from "../../../claim/acceptance/scaffold";
import { givenSources } from "../../../claim/intent/intent";
import { EXIT } from "../../../core/errors";
import { writeAtomic } from "../../../core/files";
import { statePath } from "../../../core/state";
import { configOnDisk } from "../../../policy/config";
import { defineCommand } from "../../command";
import { INTENT_ARGS } from "../../flags/intent";
import { TARGET_ARG } from "../../flags/selection";
import { say } from "../../print";

export const command = defineCommand({
  args: {
    ...TARGET_ARG,
    kind: { type: "enum", options: KINDS, description: "The kind of change (default: feature)" },
    ...INTENT_ARGS,
  },
  async run(flags) {
    const { root } = (await locateInGit(flags.target ?? ".")).repo;
    const builds = configOnDisk(root).value.build.command !== undefined;
    const text = scaffold(flags.kind ?? "feature", { intent: givenSources(flags)[0]?.text, builds });
    if (existsSync(join(root, SET_PATH))) {
      console.error(`${SET_PATH} exists and is left as it is. A new set would start like this:`);
      say(text.trimEnd());
      console.error(`For a new task, put that in ${SET_PATH}, edit it, then run: shipmoor claim-check approve`);
    } else {
      writeAtomic(statePath(root, SET_NAME), text);
      say(`Wrote ${SET_PATH}. Edit it, then approve it:\n  shipmoor claim-check approve`);
    }
    return EXIT.pass;
  },
});
