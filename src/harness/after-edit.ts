// Tells the agent, once, of each fault in the files that it has just edited.

import type { Change } from "../change/change";
import { diskSnapshot } from "../change/disk";
import { type Finding, reaches, sortFindings } from "../core/finding";
import { isStatePath } from "../core/state";
import { checkIntegrity } from "../evidence/integrity/integrity";
import { scan } from "../scan/scan";
import { byKey, feedback, keyPrefixOf } from "./feedback";
import { glanceAt } from "./glance";
import { endPause } from "./origin";
import { type Context, NOTHING, type Outcome } from "./outcome";
import type { Session } from "./session";
import { openWork, type Work } from "./work";

const TOLD = "told-";
/** An agent that takes a refusal for a failed write makes the same edit again. */
const EDIT_STANDS = "The edit was applied. The file needs a further edit that mends this.";

interface Review extends Pick<Work, "policy"> {
  found: Finding[];
  /** The files that could be read. */
  checked: string[];
}

/** The edited files alone, with the disclosures, so that the cost does not grow with the rest of the work. */
const narrowed = (change: Change, paths: readonly string[]): Change => ({
  ...change,
  files: change.files.filter(({ path }) => paths.includes(path) || isStatePath(path)),
});

async function review({ change, policy }: Work, paths = change.files.map(({ path }) => path)): Promise<Review> {
  const [scanned, integrity] = await Promise.all([
    scan(change, policy, { paths, unfinished: true }),
    checkIntegrity(narrowed(change, paths), policy, { paths }),
  ]);
  // A test that is gone may be on its way to another file, so `reduced` waits for the stop.
  const found = [
    ...scanned.findings.filter(({ change_status }) => change_status === "introduced"),
    ...integrity.weakened.findings,
    ...policy.findings.filter(({ path }) => paths.includes(path)),
  ];
  const checked = paths.filter((path) => !scanned.skipped.some((skipped) => skipped.path === path));
  return { policy, found, checked };
}

/** Most edits leave nothing to say, which a glance shows. What it finds may only have moved, so all the work decides. */
async function reviewEdit({ repo, session }: Context, edited?: string[]): Promise<Review> {
  const disk = diskSnapshot(repo);
  const glance = edited && (await glanceAt(session, disk, edited));
  if (glance) {
    const first = await review(glance, edited);
    const known = new Set(session.names());
    const hasNews = [...byKey(first.found).keys()].some((key) => !known.has(TOLD + key));
    if (!hasNews && !glance.wasMisled()) return first;
  }
  const parsed = edited?.flatMap((path) => disk.entry(path) ?? []);
  return review(await openWork(session, repo, parsed), edited);
}

/** The findings that are news. One that has left a checked file is news again if it comes back. */
function untold(session: Session, { found, checked }: Review): Finding[] {
  const open = byKey(found);
  const prefixes = checked.map((path) => TOLD + keyPrefixOf(path));
  for (const name of session.names()) {
    if (prefixes.some((prefix) => name.startsWith(prefix)) && !open.has(name.slice(TOLD.length))) session.forget(name);
  }
  return sortFindings([...open].flatMap(([key, finding]) => (session.claim(TOLD + key) ? finding : [])));
}

/** `edited` is left out when the agent does not say which files it changed. */
export async function afterEdit(context: Context, edited?: string[]): Promise<Outcome> {
  const { session, replies } = context;
  endPause(session);
  const reviewed = await reviewEdit(context, edited);
  const { found, policy } = reviewed;
  const { mode } = policy.proposed.harness;
  if (mode === "observe") return found.length > 0 ? { action: "observed", findings: found } : NOTHING;

  const findings = untold(session, reviewed);
  if (findings.length === 0) return NOTHING;
  if (mode === "block" && findings.some(({ severity }) => reaches(severity, policy.config.thresholds.fail_on))) {
    const reply = replies.interrupt(feedback(findings, [EDIT_STANDS], replies.maxChars));
    return { action: "interrupted", findings, reply };
  }
  return { action: "informed", findings, reply: replies.inform(feedback(findings, [], replies.maxChars)) };
}
