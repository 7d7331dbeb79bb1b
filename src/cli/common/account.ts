// What the account commands share.

import { type Check, passed, warning } from "../../core/check";
import { EXIT } from "../../core/errors";
import { type Authority, embeddedAuthority } from "../../licensing/client";
import { openSession, type Session } from "../../licensing/session";
import { dateOf, epochSeconds } from "../../licensing/time";
import { type Command, defineCommand } from "../command";
import { JSON_ARG } from "../flags/output";
import { say, sayJson } from "../print";

export interface Answer {
  text: string;
  data: object;
}

export const OPEN_EDITION = "This is the open edition: no account, no meter, and every capability is on.";

/** A command that answers one question, in words or JSON, in either edition. */
export function accountCommand(
  name: string,
  open: Answer,
  managed: (authority: Authority) => Promise<Answer>,
): Command {
  return defineCommand({
    args: JSON_ARG,
    async run({ json }) {
      const authority = embeddedAuthority();
      const { text, data } = authority ? await managed(authority) : open;
      if (json)
        await sayJson({ schema_version: `shipmoor.${name}.v1`, edition: authority ? "managed" : "open", ...data });
      else say(text);
      return EXIT.pass;
    },
  });
}

export const whoIs = ({ sub, plan }: Session): string => `${sub} (${plan === "ci" ? "CI token" : `plan ${plan}`})`;

const isInGrace = ({ exp }: Session): boolean => exp <= epochSeconds();

export const termOf = (session: Session): string =>
  `${isInGrace(session) ? "in its few days of grace, having expired on" : "valid until"} ${dateOf(session.exp)}`;

/** For `doctor`. Throws if there is no valid licence. */
export async function checkLicense(): Promise<Check> {
  const authority = embeddedAuthority();
  if (!authority) return passed("open edition: none is needed");
  const session = await openSession(authority, { checkIn: true });
  const summary = `${whoIs(session)}, ${termOf(session)}`;
  return isInGrace(session)
    ? warning(summary, "Run `shipmoor login`, or ask your operator for a new one.")
    : passed(summary);
}
