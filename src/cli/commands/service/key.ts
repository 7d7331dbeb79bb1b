import { EXIT } from "../../../core/errors";
import { addKey, listKeys, removeKey, useKey } from "../../../licensing/service/keys";
import { dateOf } from "../../../licensing/time";
import { defineCommand } from "../../command";
import { DIR_ARG, needed, storeIn } from "../../common/operator";
import { columns, say } from "../../print";

export const command = defineCommand({
  args: {
    action: {
      type: "positional",
      required: true,
      options: ["list", "add", "use", "remove"],
      description: "list, add, use (to sign from now on) or remove",
    },
    id: { type: "positional", description: "The key, for use and remove" },
    ...DIR_ARG,
  },
  async run({ action, id, dir }) {
    const store = storeIn(dir);
    const added = action === "add" && addKey(store);
    if (action === "use") useKey(store, needed(id, "id", "service key"));
    if (action === "remove") removeKey(store, needed(id, "id", "service key"));
    const rows = listKeys(store).map(({ kid, signs, created_at }) => [
      kid,
      dateOf(created_at),
      signs ? "signs" : "verifies",
    ]);
    say(columns([["ID", "MADE", "ROLE"], ...rows]));
    if (added) say(`\nBuild with the new keyset.json and hand the binary out. Then run \`service key use ${added}\`.`);
    return EXIT.pass;
  },
});
