// What a statement is about. Its digest has to come out the same later, when the work may have been committed and
// reports written beside it, so the statement records the two things that the files alone cannot tell.

import type { Descriptor } from "../../attest/statement";
import type { Change } from "../../change/change";
import { contentDigest } from "../../change/digest";
import { objectIds } from "../../change/object-ids";
import type { Snapshot } from "../../change/snapshot";
import { sha256 } from "../../core/hash";
import { isStatePath } from "../../core/state";
import { languageIdOf } from "../../languages/registry";
import { REMOVALS_FILE } from "../integrity/disclosures";
import { runOutputsIn } from "./content";

export interface Scope {
  /** Files that look like run output, but were tracked and so count as content. */
  includes: string[];
  /** Files that the command was told to write, whatever they look like. */
  excludes: string[];
}

async function digestOf(snapshot: Snapshot, outputs: string[], { includes, excludes }: Scope): Promise<string> {
  const omitted = new Set([...outputs, ...excludes]).difference(new Set(includes));
  const content = await contentDigest(snapshot, (path) => omitted.has(path));
  // A pass may rest on a disclosure, which must not be taken back unseen.
  const removals = snapshot.entry(REMOVALS_FILE);
  return removals ? sha256([content, ...(await objectIds(snapshot, [removals]))].join("\0")) : content;
}

/** The digest that a statement with this scope has, if it is about this snapshot. */
export const subjectDigest = async (snapshot: Snapshot, scope: Scope): Promise<string> =>
  digestOf(snapshot, await runOutputsIn(snapshot), scope);

/** The subject of a statement about a change's head. `written` is the command's own output, from the repository root. */
export async function subjectOf({ head, untracked }: Change, written: readonly string[]): Promise<Descriptor> {
  const isOurs = (path: string): boolean => !path.startsWith("../") && !isStatePath(path) && !languageIdOf(path);
  const excludes = [...new Set(written.filter(isOurs))].sort();
  const outputs = await runOutputsIn(head);
  // An empty one may be the file that the shell has just opened for our report.
  const isContent = (path: string): boolean => !untracked.has(path) && !excludes.includes(path) && head.size(path) > 0;
  const scope = { includes: outputs.filter(isContent).sort(), excludes };
  const digest = { sha256: await digestOf(head, outputs, scope) };
  return { name: "content", digest, ...(scope.includes.length + excludes.length > 0 && { annotations: scope }) };
}
