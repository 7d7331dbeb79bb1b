import { EXIT } from "../../../core/errors";
import { issueLicense } from "../../../licensing/service/grants";
import { defineCommand } from "../../command";
import { deliver } from "../../print";
import { DIR_ARG, daysOf, storeIn, termArgs } from "../../shared/operator";

const DAYS = 365;

export const command = defineCommand({
  args: { ...DIR_ARG, ...termArgs(DAYS) },
  async run({ dir, email, days, label = "CI token" }) {
    await deliver(await issueLicense(storeIn(dir), { email, plan: "ci", days: daysOf(days, DAYS), label }));
    return EXIT.pass;
  },
});
