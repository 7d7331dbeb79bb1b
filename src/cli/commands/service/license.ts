import { EXIT } from "../../../core/errors";
import { issueLicense } from "../../../licensing/service/grants";
import { defineCommand } from "../../command";
import { DIR_ARG, daysOf, PLAN, storeIn, termArgs } from "../../common/operator";
import { deliver } from "../../print";

const DAYS = 30;

export const command = defineCommand({
  args: { ...DIR_ARG, plan: { ...PLAN, required: true }, ...termArgs(DAYS) },
  async run({ dir, email, plan, days, label = "licence" }) {
    await deliver(await issueLicense(storeIn(dir), { email, plan, days: daysOf(days, DAYS), label }));
    return EXIT.pass;
  },
});
