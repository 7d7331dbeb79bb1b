import { endSession, overridingVariable } from "../../../licensing/session";
import { accountCommand, OPEN_EDITION } from "../../common/account";

const OUTCOMES = {
  none: "You were not signed in.",
  revoked: "Signed out.",
  removed: "Signed out on this machine. The service could not be told; your operator can revoke the sign-in there.",
};

export const command = accountCommand(
  "logout",
  { text: OPEN_EDITION, data: { outcome: "none" } },
  async (authority) => {
    const outcome = await endSession(authority);
    const variable = overridingVariable();
    return {
      text: OUTCOMES[outcome] + (variable ? `\n${variable} is set, and still applies.` : ""),
      data: { outcome },
    };
  },
);
