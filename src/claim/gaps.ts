import { type Change, touchedPaths } from "../change/change";
import { editedAlongside } from "../change/trees";
import { isStatePath } from "../core/state";
import { listSome } from "../core/text";
import { languageIdOf } from "../languages/registry";
import { isTestCode } from "../languages/test-code";
import { type Cell, type Gap, gap } from "./cells/cell";
import type { Evaluated } from "./evaluate";
import type { Intent } from "./intent/intent";
import type { Acceptance } from "./settle";

/** The open things that a report already shows on their own lines. */
export function shownGaps(criteria: readonly Evaluated[], cells: Record<string, Cell>): Gap[] {
  const open = criteria.filter(({ result }) => result !== "satisfied");
  const unchecked = Object.entries(cells).filter(([, { status, advisory }]) => status === "not_checked" && !advisory);
  return [
    ...open.map(({ criterion, reason }) => gap("criterion", `${criterion.text}: ${reason}`)),
    ...unchecked.map(([name, { summary }]) => gap("cell", `${name}: ${summary}`)),
  ];
}

/** Not so a standing set that the change left alone, nor one of old tests that came in with an earlier task's code. */
export async function isWrittenFor({ repo, base }: Change, { set, path, approval }: Acceptance): Promise<boolean> {
  if (approval !== "before" || !set || !path || !base.commit) return true;
  if (set.goal === undefined) return false;
  if (set.criteria.some(({ check }) => check === "test")) return true;
  const alongside = await editedAlongside(repo, base.commit, path);
  return !alongside.some((other) => languageIdOf(other) && !isTestCode(other));
}

interface Circumstances {
  change: Change;
  intent: Intent;
  cells: Record<string, Cell>;
  /** Changed source that no `test` or `preserved` criterion of this change speaks for. */
  unclaimedSource: readonly string[];
}

export function otherGaps({ change, intent, cells, unclaimedSource }: Circumstances): Gap[] {
  const outside = touchedPaths(change).filter((path) => !change.inTarget(path) && !isStatePath(path));
  const when = (holds: boolean, kind: string, message: string): Gap[] => (holds ? [gap(kind, message)] : []);
  return [
    ...when(
      intent.agreement === "divergent",
      "intent",
      `the sources of the intent disagree: ${intent.sources.join(", ")}`,
    ),
    ...when(outside.length > 0, "outside_target", `changed outside ${change.target}: ${listSome(outside)}`),
    ...when(
      unclaimedSource.length > 0,
      "unclaimed_source",
      `no test or preserved criterion covers ${listSome(unclaimedSource)}`,
    ),
    ...Object.values(cells).flatMap(({ gaps = [] }) => gaps),
  ];
}
