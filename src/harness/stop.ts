// Sends the agent back while blockers are open, a bounded number of times, and then tells the user.

import type { StopEvent } from "../agents/event";
import { type Finding, reaches, sortFindings } from "../core/finding";
import { sha256 } from "../core/hash";
import { listSome, plural } from "../core/text";
import { droppedTests } from "./dropped-tests";
import { byKey, feedback } from "./feedback";
import { endPause, notePause, originOf, pauseOf } from "./origin";
import { type Context, NOTHING, type Outcome } from "./outcome";
import type { Session } from "./session";
import type { TestClaim } from "./test-claim";
import { openWork, type Work } from "./work";

const [CYCLE, HEARD] = ["cycle.json", "claim.json"];

interface Cycle {
  /** How often in a row the agent has been sent back. */
  sentBack: number;
  /** The keys of what the user has been told is still open. It is not raised again. */
  released: string[];
  /** The state of the work tree when a turn last ended. Until it changes, there is nothing new to find. */
  settled?: string;
}

const STILL_OPEN = "This is still open at the end of the turn.";
const LAST_ROUND = "This is the last reminder. What stays open belongs in the final message to the user.";

/** Most messages cannot hold a claim, and are spared the compiling of its patterns. */
async function claimIn(message: string): Promise<TestClaim | null> {
  return /pass|green|succe|clean|fail/i.test(message) ? (await import("./test-claim")).testClaimIn(message) : null;
}

/** For an agent that sends its message ahead of the stop. The message itself is not kept. */
export async function hearMessage(session: Session, text: string): Promise<void> {
  session.write(HEARD, await claimIn(text));
}

async function blockersIn({ change, policy }: Work): Promise<Finding[]> {
  if (change.files.length === 0) return [];
  const [{ scan }, { checkIntegrity }] = await Promise.all([
    import("../scan/scan"),
    import("../evidence/integrity/integrity"),
  ]);
  const threshold = policy.config.thresholds.fail_on;
  const results = await Promise.all([scan(change, policy, { threshold }), checkIntegrity(change, policy), policy]);
  const blocks = ({ severity, change_status }: Finding): boolean =>
    change_status === "introduced" && reaches(severity, threshold);
  return sortFindings(results.flatMap(({ findings }) => findings).filter(blocks));
}

/** The user hears of each once. */
async function droppedTestsNote(session: Session, { change }: Work): Promise<string | null> {
  const dropped = await droppedTests(change, originOf(session, change.repo).at);
  const news = dropped.filter((id) => session.claim(`dropped-${sha256(id).slice(0, 16)}`));
  if (news.length === 0) return null;
  return `The agent removed ${plural(news.length, "failing test")} that it had added: ${listSome(news)}.`;
}

export async function atStop({ repo, session, replies }: Context, event: StopEvent): Promise<Outcome> {
  const claimed = event.lastMessage === null ? session.read<TestClaim>(HEARD) : await claimIn(event.lastMessage);
  session.forget(HEARD);
  // The user broke in, and is not to be answered by a machine. The work is checked when a turn next completes.
  if (!event.completed) return NOTHING;

  const work = await openWork(session, repo);
  const { sentBack, released, settled } = session.read<Cycle>(CYCLE) ?? { sentBack: 0, released: [] };
  const state = sha256(JSON.stringify(pauseOf(work.tree))).slice(0, 16);
  const claimKey = `claim-${state}`;
  const [blockers, claim] = await Promise.all([
    state === settled ? [] : blockersIn(work),
    claimed && !released.includes(claimKey) ? (await import("./backing")).objectionTo(claimed, work) : undefined,
  ]);
  const keyed = byKey(blockers);
  const open = [...keyed].filter(([key]) => !released.includes(key));
  const findings = sortFindings(open.map(([, finding]) => finding));
  const text = (note: string): string => feedback(findings, claim ? [claim, note] : [note], replies.maxChars);

  function endTurn(told: string[]): void {
    // What has been mended since is news if it comes back.
    const known = released.filter((key) => state === settled || keyed.has(key));
    session.write(CYCLE, { sentBack: 0, released: [...known, ...told], settled: state } satisfies Cycle);
    notePause(session, work.tree);
  }

  const { mode } = work.policy.proposed.harness;
  const most = work.policy.config.harness.max_feedback_cycles;
  const isClean = findings.length === 0 && !claim;
  if (mode === "observe") {
    endTurn([]);
    return isClean ? NOTHING : { action: "observed", findings, claim };
  }
  if (isClean) {
    const note = await droppedTestsNote(session, work);
    endTurn([]);
    return note ? { action: "noted", findings, reply: replies.tellUser(text(note)) } : NOTHING;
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
