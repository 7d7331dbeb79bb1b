// Code that changes where imports are looked for. Each answer can only make us less sure.

import type { Snapshot } from "../../../change/snapshot";
import { foldersAbove, inFolder } from "../../../core/paths";
import type { Facts, Import } from "../../facts";
import type { ResolverContext } from "../../language";

const EDITS_PATH = /\bsys\.path\.(insert|append|extend)|\bsys\.path\S*\s*\+?=[^=]|\baddsitedir\b|\bsyspath_prepend\b/g;

/** The files that run before a file does. */
const runBefore = (path: string): string[] =>
  foldersAbove(path)
    .flatMap((folder) => ["conftest.py", "__init__.py", "manage.py"].map((name) => inFolder(folder, name)))
    .filter((other) => other !== path);

const editsPath = (text: string | null): boolean => (text ?? "").search(EDITS_PATH) !== -1;

export const mayEditPath = (snapshot: Snapshot, from: string): boolean =>
  [from, ...runBefore(from)].map(snapshot.text).some(editsPath);

/** Whether an edit is outside functions, in one of pytest's hooks, or in a function that is called from outside them. */
function editsPathOnLoad({ source, functions }: Facts): boolean {
  const around = (at: number) => functions.find(({ span }) => span.start <= at && at < span.end);
  const isCalledOnLoad = (name: string) =>
    source.matchAll(new RegExp(`\\b${name}\\(`, "g")).some(({ index }) => !around(index));
  return source.matchAll(EDITS_PATH).some(({ index }) => {
    const fn = around(index);
    return !fn || fn.name.startsWith("pytest_") || isCalledOnLoad(fn.name);
  });
}

/** Whether `sys.path` may have been edited by the time that an import runs. */
export function editsPathFor({ snapshot, facts }: ResolverContext, from: string, { deferred }: Import): boolean {
  const editing = [from, ...runBefore(from)].filter((path) => editsPath(snapshot.text(path)));
  return editing.some((path) => {
    const found = facts(path);
    return !found || (deferred && path === from) || editsPathOnLoad(found);
  });
}

/** Whether the code names a module where it also works on `sys.modules` or `sys.path`: it probably makes it. */
export function providesAtRunTime(snapshot: Snapshot, from: string, top: string): boolean {
  const quoted = new RegExp(`["'/]${RegExp.escape(top)}["'.]`);
  return [from, ...runBefore(from)]
    .map((path) => snapshot.text(path) ?? "")
    .some((text) => /\bsys\.(modules|path)\b|\bsyspath/.test(text) && quoted.test(text));
}
