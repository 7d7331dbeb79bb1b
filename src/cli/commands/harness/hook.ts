import { AGENTS } from "../../../agents";
import { readPayload } from "../../../agents/payload";
import { EXIT } from "../../../core/errors";
import { answerHook } from "../../../harness/hook";
import { defineCommand } from "../../command";

export const command = defineCommand({
  args: {
    agent: { type: "positional", required: true, description: AGENTS.map(({ hookName }) => hookName).join(", ") },
    event: {
      type: "positional",
      required: true,
      description: "Such as post-tool-use or stop. The agent sends its JSON on stdin",
    },
  },
  async run({ agent, event }) {
    const { json, stderr, exitCode = EXIT.pass } = (await answerHook(agent, event, await readPayload())) ?? {};
    if (json) console.log(JSON.stringify(json));
    if (stderr) console.error("%s", stderr);
    return exitCode;
  },
});
