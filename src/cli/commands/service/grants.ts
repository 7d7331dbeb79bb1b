import { EXIT } from "../../../core/errors";
import { oneLine } from "../../../core/text";
import { listGrants } from "../../../licensing/service/grants";
import { dateOf } from "../../../licensing/time";
import { defineCommand } from "../../command";
import { DIR_ARG, storeIn } from "../../common/operator";
import { columns, say } from "../../print";

export const command = defineCommand({
  args: DIR_ARG,
  async run({ dir }) {
    const rows = listGrants(storeIn(dir)).map(({ id, email, plan, expires_at, label }) => [
      id,
      email,
      plan,
      dateOf(expires_at),
      oneLine(label),
    ]);
    say(columns([["ID", "EMAIL", "PLAN", "UNTIL", "LABEL"], ...rows]));
    return EXIT.pass;
  },
});
