import { EXIT } from "../../../core/errors";
import { revoke } from "../../../licensing/service/grants";
import { defineCommand } from "../../command";
import { DIR_ARG, storeIn } from "../../common/operator";
import { say } from "../../print";

export const command = defineCommand({
  args: { id: { type: "positional", required: true, description: "An id from `service grants`" }, ...DIR_ARG },
  async run({ id, dir }) {
    revoke(storeIn(dir), id);
    say(`Revoked ${id}. A copy that is used offline works until it expires.`);
    return EXIT.pass;
  },
});
