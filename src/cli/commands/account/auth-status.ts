import { credentialsPath } from "../../../licensing/credentials";
import { openSession } from "../../../licensing/session";
import { dateOf } from "../../../licensing/time";
import { accountCommand, OPEN_EDITION, termOf, whoIs } from "../../common/account";
import { warn } from "../../print";

const OPEN = { text: OPEN_EDITION, data: { signed_in: false } };

export const command = accountCommand("auth-status", OPEN, async (authority) => {
  const onKept = (cause: string): void => warn(`The licence was not renewed: ${cause}`);
  const session = await openSession(authority, { checkIn: true, onKept });
  const { sub: email, plan, sid: grant, source, exp } = session;
  const text = `Signed in as ${whoIs(session)}.
  Licence  ${termOf(session)}
  From     ${source === "login" ? credentialsPath() : source}
  Grant    ${grant}
  Service  ${authority.url}`;
  const data = { signed_in: true, email, plan, grant, source, expires_on: dateOf(exp), service_url: authority.url };
  return { text, data };
});
