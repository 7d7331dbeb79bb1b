import { EXIT } from "../../../core/errors";
import { issueLicense } from "../../../licensing/service/grants";
import { defineCommand } from "../../command";
import { DIR_ARG, daysOf, storeIn, termArgs } from "../../common/operator";
import { deliver } from "../../print";

const DAYS = 365;

export const command = defineCommand({
  args: { ...DIR_ARG, ...termArgs(DAYS) },
  async run({ dir, email, days, label = "CI token" }) {
    await deliver(await issueLicense(storeIn(dir), { email, plan: "ci", days: daysOf(days, DAYS), label }));
    return EXIT.pass;
  },
});
