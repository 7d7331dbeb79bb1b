import { openSession } from "../../../licensing/session";
import { accountCommand, OPEN_EDITION, whoIs } from "../../common/account";

const OPEN = { text: OPEN_EDITION, data: { email: null, plan: null } };

export const command = accountCommand("whoami", OPEN, async (authority) => {
  const session = await openSession(authority);
  return { text: whoIs(session), data: { email: session.sub, plan: session.plan } };
});
