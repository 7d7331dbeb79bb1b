import { EXIT } from "../../../core/errors";
import { shellQuote } from "../../../core/text";
import { createDatabase } from "../../../licensing/service/database";
import { ensureKey, keysetPath } from "../../../licensing/service/keys";
import { defineCommand } from "../../command";
import { DIR_ARG, storeIn } from "../../common/operator";
import { say } from "../../print";

export const command = defineCommand({
  args: DIR_ARG,
  async run({ dir }) {
    createDatabase(dir);
    const store = storeIn(dir);
    const isNew = ensureKey(store) !== null;
    say(`${isNew ? "Set up a service" : "Kept the keys and accounts"} in ${dir}. Next, run it and build its client:
  shipmoor service serve --dir ${shellQuote(dir)} --port 8750
  npm run compile -- --keys ${shellQuote(keysetPath(store))} --service-url URL --outfile PATH`);
    return EXIT.pass;
  },
});
