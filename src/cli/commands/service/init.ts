import { EXIT } from "../../../core/errors";
import { shellQuote } from "../../../core/text";
import { createDatabase } from "../../../licensing/service/database";
import { addKey, listKeys, publishKeys } from "../../../licensing/service/keys";
import { defineCommand } from "../../command";
import { say } from "../../print";
import { DIR_ARG, storeIn } from "../../shared/operator";

export const command = defineCommand({
  args: DIR_ARG,
  async run({ dir }) {
    createDatabase(dir);
    const store = storeIn(dir);
    const isNew = listKeys(store).length === 0;
    if (isNew) addKey(store);
    say(`${isNew ? "Set up a service" : "Kept the keys and accounts"} in ${dir}. Next, run it and build its client:
  shipmoor service serve --dir ${shellQuote(dir)} --port 8750
  npm run compile -- --keys ${shellQuote(publishKeys(store))} --service-url URL --outfile PATH`);
    return EXIT.pass;
  },
});
