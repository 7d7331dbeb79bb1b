import { EXIT } from "../../../core/errors";
import {
  type Account,
  accountOf,
  addAccount,
  listAccounts,
  resetSecret,
  setDisabled,
  setPlan,
} from "../../../licensing/service/accounts";
import type { Store } from "../../../licensing/service/database";
import { usageOf } from "../../../licensing/service/meter";
import { defineCommand } from "../../command";
import { DIR_ARG, EMAIL, needed, PLAN, storeIn } from "../../common/operator";
import { columns, deliver, say } from "../../print";

const NAME = "service account";

function show(store: Store, accounts: Account[]): void {
  const rows = accounts.map((account) => {
    const { used, limit } = usageOf(store, account);
    const checks = limit === null ? "unmetered" : `${used} of ${limit}`;
    return [account.email, account.plan, account.disabled ? "disabled" : "active", checks];
  });
  say(columns([["EMAIL", "PLAN", "STATE", "THIS MONTH"], ...rows]));
}

export const command = defineCommand({
  args: {
    action: {
      type: "positional",
      required: true,
      options: ["list", "add", "plan", "reset", "disable", "enable"],
      description: "list, add, plan, reset (the secret), disable or enable",
    },
    ...DIR_ARG,
    email: EMAIL,
    plan: { ...PLAN, description: "The plan (default for add: free)" },
  },
  async run({ action, dir, plan, ...flags }) {
    const store = storeIn(dir);
    if (action === "list") {
      show(store, listAccounts(store));
      return EXIT.pass;
    }
    const email = needed(flags.email, "--email", NAME);
    if (action === "add" || action === "reset") {
      await deliver(action === "add" ? addAccount(store, email, plan ?? "free") : resetSecret(store, email));
      console.error("That is the account's secret, for approving `shipmoor login`. It is not shown again.");
      return EXIT.pass;
    }
    if (action === "plan") setPlan(store, email, needed(plan, "--plan", NAME));
    else setDisabled(store, email, action === "disable");
    show(store, [accountOf(store, email)]);
    return EXIT.pass;
  },
});
