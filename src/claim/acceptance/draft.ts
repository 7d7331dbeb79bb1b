import { existsSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "yaml";
import { canWrite, readInputBytes, writeAtomic } from "../../core/files";
import { sha256 } from "../../core/hash";
import { maskSecrets } from "../../core/secrets";
import { statePath } from "../../core/state";
import { decodeText } from "../../core/text";
import { headlineOf } from "../intent/ticket";
import { type AcceptanceSet, parseSet, SET_LIMIT } from "./criteria";
import { deriveCriteria } from "./derive";
import { DRAFT_NAME, DRAFT_PATH } from "./places";

/** The first line holds a hash of the rest, which is how we tell that nobody has edited a draft. */
const headerFor = (body: string): string =>
  `# Draft ${sha256(body).slice(0, 8)}, derived from the intent. Edit it, then run: shipmoor claim-check approve\n`;

export const withoutDraftHeader = (text: string): string => text.replace(/^# Draft [0-9a-f]{8}, derived .*\n/, "");

export function derivedSetText(intent: string): string {
  const masked = maskSecrets(intent);
  return stringify(
    { goal: headlineOf(masked) || masked, acceptance_criteria: deriveCriteria(masked) },
    { lineWidth: 0 },
  );
}

export interface Draft {
  set: AcceptanceSet;
  /** Its goal was copied from the given intent, so it is no second witness to it. */
  echoesIntent: boolean;
}

export function readDraft(root: string): Uint8Array | null {
  const path = join(root, DRAFT_PATH);
  return existsSync(path) ? readInputBytes(path, SET_LIMIT, DRAFT_PATH) : null;
}

/** A draft derived afresh from the intent, unless somebody edited the one that is there. */
function freshDraft(root: string, intent: string | undefined): Uint8Array | null {
  const bytes = readDraft(root);
  const existing = bytes && decodeText(bytes);
  const body = withoutDraftHeader(existing ?? "");
  if (intent === undefined || (existing !== null && existing !== headerFor(body) + body)) return null;
  const derived = derivedSetText(intent);
  return Buffer.from(headerFor(derived) + derived);
}

/** Throws if `currentDraft` would, and writes nothing. */
export function checkDraft(root: string, intent: string | undefined): void {
  const bytes = freshDraft(root, intent) ?? readDraft(root);
  if (bytes) parseSet(DRAFT_PATH, bytes);
}

/** The draft to use: one that somebody edited, else one derived afresh from the intent, else whichever is there. */
export function currentDraft(root: string, intent: string | undefined): Draft | null {
  const fresh = freshDraft(root, intent);
  // In a read-only checkout it is used all the same.
  if (fresh && canWrite(join(root, DRAFT_PATH))) writeAtomic(statePath(root, DRAFT_NAME), fresh);
  const bytes = fresh ?? readDraft(root);
  if (!bytes) return null;
  const set = parseSet(DRAFT_PATH, bytes);
  return {
    set,
    echoesIntent: intent !== undefined && set.goal === parseSet(DRAFT_PATH, Buffer.from(derivedSetText(intent))).goal,
  };
}
