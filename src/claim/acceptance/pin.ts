import { z } from "zod";
import { usageError } from "../../core/errors";
import { sha256 } from "../../core/hash";
import { decodeText, shellQuote } from "../../core/text";
import { type AcceptanceSet, hashesOf, normalText } from "./criteria";
import { SET_PATH } from "./places";

const VERSION = "shipmoor.acceptance-pin.v1";

const schema = z.object({
  schema_version: z.literal(VERSION),
  goal: z.string(),
  criteria: z.string(),
  ticket: z.string().nullable(),
});
export type Pin = z.infer<typeof schema>;

/** Ticking a box is not a change to the ticket. */
const ticketHash = (ticket: string): string => sha256(normalText(ticket).replace(/\[[xX]\]/g, "[ ]"));

export function pinText(set: AcceptanceSet, ticket: string | undefined): string {
  const pin: Pin = { schema_version: VERSION, ...hashesOf(set), ticket: ticket ? ticketHash(ticket) : null };
  return `${JSON.stringify(pin, null, 2)}\n`;
}

function tampered(path: string, problem: string, flags = ""): Error {
  const which = path === SET_PATH ? "" : ` --acceptance ${shellQuote(path)}`;
  return usageError(
    `acceptance set tampered: ${path}: ${problem}`,
    `Restore what was approved, or have the change reviewed and approve afresh: shipmoor claim-check approve${which}${flags}`,
  );
}

/** The pin of the set at `path`, once it is known to match. */
export function verifiedPin(path: string, set: AcceptanceSet, bytes: Uint8Array): Pin {
  let pin: Pin;
  try {
    pin = schema.parse(JSON.parse(decodeText(bytes)));
  } catch {
    throw tampered(path, `its pin is damaged, or of a version other than ${VERSION}`);
  }
  const { goal, criteria } = hashesOf(set);
  if (pin.criteria !== criteria) throw tampered(path, "its criteria changed after approval");
  if (pin.goal !== goal) throw tampered(path, "its goal changed after approval");
  return pin;
}

export function verifyTicket(path: string, pin: Pin | null, ticket: string | undefined): void {
  if (!pin?.ticket || !ticket || pin.ticket === ticketHash(ticket)) return;
  throw tampered(path, "the ticket is not the one it was approved with", " --intent-ticket FILE");
}
