// Tells the agent, once, of each fault in the files that it has just edited.

import type { Change } from "../change/change";
import { type Finding, reaches, sortFindings } from "../core/finding";
import { isStatePath } from "../core/state";
import { checkIntegrity } from "../evidence/integrity/integrity";
import { loadParsers } from "../languages/registry";
import { scan } from "../scan/scan";
import { byKey, feedback, keyPrefixOf } from "./feedback";
import { endPause } from "./origin";
import { type Context, NOTHING, type Outcome } from "./outcome";
import type { Session } from "./session";
import { openWork } from "./work";

const TOLD = "told-";
/** An agent that takes a refusal for a failed write makes the same edit again. */
const EDIT_STANDS = "The edit was applied. The file needs a further edit that mends this.";

/** The edited files alone, with the disclosures, so that the cost does not grow with the rest of the work. */
const narrowed = (change: Change, paths: readonly string[]): Change => ({
  ...change,
  files: change.files.filter(({ path }) => paths.includes(path) || isStatePath(path)),
});

/** The findings that are news. One that has left a `checked` file is news again if it comes back. */
function untold(session: Session, findings: Finding[], checked: readonly string[]): Finding[] {
  const open = byKey(findings);
  const prefixes = checked.map((path) => TOLD + keyPrefixOf(path));
  for (const name of session.names()) {
    if (prefixes.some((prefix) => name.startsWith(prefix)) && !open.has(name.slice(TOLD.length))) session.forget(name);
  }
  return sortFindings([...open].flatMap(([key, finding]) => (session.claim(TOLD + key) ? finding : [])));
}

/** `edited` is null when the agent does not say which files it changed. */
export async function afterEdit({ repo, session, replies }: Context, edited: string[] | null): Promise<Outcome> {
  endPause(session);
  const opening = openWork(session, repo);
  loadParsers(edited ?? []);
  const { change, policy } = await opening;
  const paths = edited ?? change.files.map(({ path }) => path);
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
  const { mode } = policy.proposed.harness;
  if (mode === "observe") return found.length > 0 ? { action: "observed", findings: found } : NOTHING;

  const checked = paths.filter((path) => !scanned.skipped.some((skipped) => skipped.path === path));
  const findings = untold(session, found, checked);
  if (findings.length === 0) return NOTHING;
  if (mode === "block" && findings.some(({ severity }) => reaches(severity, policy.config.thresholds.fail_on))) {
    const reply = replies.interrupt(feedback(findings, [EDIT_STANDS], replies.maxChars));
    return { action: "interrupted", findings, reply };
  }
  return { action: "informed", findings, reply: replies.inform(feedback(findings, [], replies.maxChars)) };
}
