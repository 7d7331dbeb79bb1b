import { EXIT } from "../../../core/errors";
import { backUp } from "../../../licensing/service/database";
import { defineCommand } from "../../command";
import { DIR_ARG, storeIn } from "../../common/operator";
import { say } from "../../print";

export const command = defineCommand({
  args: { ...DIR_ARG, to: { type: "string", required: true, valueHint: "PATH", description: "The file to write" } },
  async run({ dir, to }) {
    backUp(storeIn(dir), to);
    say(`Wrote ${to}. It holds the signing keys: keep it private.`);
    return EXIT.pass;
  },
});
