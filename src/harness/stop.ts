// Sends the agent back while blockers are open, a bounded number of times, and then tells the user.

import type { StopEvent } from "../agents/event";
import { type Finding, reaches, sortFindings } from "../core/finding";
import { sha256 } from "../core/hash";
import { plural } from "../core/text";
import { byKey, feedback } from "./feedback";
import { endPause, notePause, pauseOf } from "./origin";
import { type Context, NOTHING, type Outcome } from "./outcome";
import { takeTestClaim } from "./test-claim";
import { openWork, type Work } from "./work";

const CYCLE = "cycle.json";

interface Cycle {
  /** How often in a row the agent has been sent back. */
  sentBack: number;
  /** The keys of what the user has been told is still open. It is not raised again. */
  released: string[];
}

const STILL_OPEN = "This is still open at the end of the turn.";
const LAST_ROUND = "This is the last reminder. What stays open belongs in the final message to the user.";

async function blockersIn({ change, policy }: Work): Promise<Finding[]> {
  if (change.files.length === 0) return [];
  const [{ scan }, { checkIntegrity }] = await Promise.all([
    import("../scan/scan"),
    import("../evidence/integrity/integrity"),
  ]);
  const results = await Promise.all([scan(change, policy), checkIntegrity(change, policy), policy]);
  const blocks = ({ severity, change_status }: Finding): boolean =>
    change_status === "introduced" && reaches(severity, policy.config.thresholds.fail_on);
  return sortFindings(results.flatMap(({ findings }) => findings).filter(blocks));
}

export async function atStop({ repo, session, replies }: Context, event: StopEvent): Promise<Outcome> {
  const claimed = takeTestClaim(session, event.lastMessage);
  // The user broke in, and is not to be answered by a machine. The work is checked when a turn next completes.
  if (!event.completed) return NOTHING;

  const work = await openWork(session, repo);
  const { sentBack, released } = session.read<Cycle>(CYCLE) ?? { sentBack: 0, released: [] };
  const claimKey = `claim-${sha256(JSON.stringify(pauseOf(work.tree))).slice(0, 16)}`;
  const [blockers, claim] = await Promise.all([
    blockersIn(work),
    claimed && !released.includes(claimKey) ? (await import("./backing")).objectionTo(claimed, work) : undefined,
  ]);
  const open = [...byKey(blockers)].filter(([key]) => !released.includes(key));
  const findings = sortFindings(open.map(([, finding]) => finding));
  const text = (note: string): string => feedback(findings, claim ? [claim, note] : [note], replies.maxChars);

  function endTurn(told: string[]): void {
    session.write(CYCLE, { sentBack: 0, released: [...released, ...told] } satisfies Cycle);
    notePause(session, work.tree);
  }

  const { mode, max_feedback_cycles: most } = work.policy.proposed.harness;
  const isClean = findings.length === 0 && !claim;
  if (isClean || mode === "observe") {
    endTurn([]);
    return isClean ? NOTHING : { action: "observed", findings, claim };
  }
  if (sentBack >= most) {
    endTurn([...open.map(([key]) => key), ...(claim ? [claimKey] : [])]);
    const reply = replies.tellUser(text(`The agent was sent back ${plural(sentBack, "time")}. ${STILL_OPEN}`));
    return { action: "released", findings, claim, reply };
  }
  // Counted before it is sent: where the count cannot be kept, the agent is let go.
  session.write(CYCLE, { sentBack: sentBack + 1, released } satisfies Cycle);
  endPause(session);
  const reply = replies.sendBack(text(sentBack + 1 === most ? LAST_ROUND : STILL_OPEN));
  return { action: "sent_back", findings, claim, reply };
}
