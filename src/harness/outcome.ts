import type { Replies, Reply } from "../agents/replies";
import type { Repository } from "../change/git";
import type { Firing } from "./journal";
import type { Session } from "./session";

/** What the handler of an event works with. */
export interface Context {
  repo: Repository;
  session: Session;
  replies: Replies;
}

/** What it did, for the journal, and its answer, if it has one. */
export interface Outcome extends Omit<Firing, "agent" | "event"> {
  reply?: Reply;
}

export const NOTHING: Outcome = { action: "none", findings: [] };
