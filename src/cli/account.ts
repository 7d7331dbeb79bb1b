// What the account commands share.

import { EXIT } from "../core/errors";
import { type Authority, embeddedAuthority } from "../licensing/client";
import type { Session } from "../licensing/session";
import { dateOf } from "../licensing/time";
import { type Command, defineCommand } from "./command";
import { JSON_ARG } from "./emit";
import { say, sayJson } from "./print";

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
      if (json) sayJson({ schema_version: `shipmoor.${name}.v1`, edition: authority ? "managed" : "open", ...data });
      else say(text);
      return EXIT.pass;
    },
  });
}

export const whoIs = ({ sub, plan }: Session): string => `${sub} (${plan === "ci" ? "CI token" : `plan ${plan}`})`;

export const termOf = ({ exp }: Session, now: number): string =>
  exp > now ? `valid until ${dateOf(exp)}` : `expired on ${dateOf(exp)}, and in its few days of grace`;
