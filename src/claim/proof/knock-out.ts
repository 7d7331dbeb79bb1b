import { withTexts } from "../../change/snapshot";
import type { Code, KnockOut } from "../../languages/code";
import { applyEdits } from "../../languages/edits";
import { type Project, projectOf } from "../../languages/project";
import type { ChangedFunction } from "./delta";

/** `mode` is for the edited functions: the added ones are always emptied. */
export type Disabling = Omit<KnockOut, "fn">;

/** The head's files with these functions disabled. */
export function knockOutEdits(
  head: Project,
  functions: readonly ChangedFunction[],
  { mode, insideTests }: Disabling,
): Map<string, string> {
  const edits = new Map<string, string>();
  for (const [path, inFile] of Map.groupBy(functions, (each) => each.path)) {
    const targets = inFile.map(
      ({ item, how }): KnockOut => ({ fn: item, mode: how === "added" ? "empty" : mode, insideTests }),
    );
    edits.set(path, (head.code(path) as Code).knockOut(targets));
  }
  return edits;
}

/** The head's files with each edited function as it was, and each added one emptied. Every new name is still there. */
export function undoneEdits(head: Project, functions: readonly ChangedFunction[]): Map<string, string> {
  const restored = new Map<string, string>();
  for (const [path, inFile] of Map.groupBy(functions, (each) => each.path)) {
    const edits = inFile.flatMap(({ item, was }) => (was === undefined ? [] : { ...item.span, text: was }));
    restored.set(path, applyEdits(head.facts(path)?.source ?? "", edits));
  }
  const project = projectOf(withTexts(head.snapshot, restored));
  const added = functions.flatMap((each) => {
    const { qualifiedName, name } = each.item;
    const item = project.facts(each.path)?.functions.findLast((fn) => fn.qualifiedName === qualifiedName);
    return each.how === "added" && name && item ? { ...each, item } : [];
  });
  return new Map([...restored, ...knockOutEdits(project, added, { mode: "empty" })]);
}
