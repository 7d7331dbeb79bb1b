// Checks that look at the code, and not at what it does.

import type { Check, Expr } from "../../languages/code";
import { lastName, stringsIn } from "../../languages/exprs";
import { languageIdOf } from "../../languages/registry";
import { allExprs, valuesOf } from "../../languages/walk";
import type { Delta } from "./delta";

export type LocatedCheck = Check & { line: number };

export const exprsOf = (check: LocatedCheck): Expr[] => valuesOf(check).flatMap((value) => [...allExprs(value)]);

export function namesIn(expr: Expr): string[] {
  if (expr.kind === "name") return expr.name.split(/\.|::/);
  if (expr.kind === "call") return [expr.name, ...Object.keys(expr.keywords)];
  return expr.kind === "member" ? [expr.property] : [];
}

export const hasRole = (exprs: readonly Expr[], role: "inspect" | "read"): boolean =>
  exprs.some((expr) => expr.kind === "call" && expr.role === role);

const OWN_LOCATION = /^(__file__|__dirname|__filename|meta|Caller)$/;
const DESCRIBES_ITSELF = /^(__(name|doc|qualname|module|code|all|dict|defaults|kwdefaults|annotations)__|prototype)$/;
const DESCRIBES_FUNCTION = /([^.]+)\.(length|name|toString)$/;
const READING_PROGRAM = /^(e?grep|rg|cat|ls|head|tail|wc|sed|awk|git (grep|diff|show))( |$)/;
const SCRATCH_FOLDER = /^(te?mp(_|$|dir|file)|mkdtemp|Temporary|chdir|isolated_filesystem)/i;

/** Whether a test that mentions these names has a folder of its own, where any file is the code's output. */
export const hasScratchFolder = (names: readonly string[]): boolean => names.some((name) => SCRATCH_FOLDER.test(name));

/** The file that a call wrote is its result, and a golden file is an expected value. The project's own is neither. */
function readsProject(subject: Expr[], { paths, sourcePaths }: Delta, inScratch: boolean): boolean {
  const strings = stringsIn(subject);
  if (!hasRole(subject, "read") && !strings.some((text) => READING_PROGRAM.test(text))) return false;
  const words = strings.flatMap((text) => text.split(" ")).map((word) => word.replace(/^(\.\.?\/)+/, ""));
  if (subject.flatMap(namesIn).some((name) => OWN_LOCATION.test(name))) return true;
  if (words.some((word) => sourcePaths.includes(word))) return true;
  return (
    !inScratch && words.some((word) => languageIdOf(word) || paths.some((path) => `/${path}`.endsWith(`/${word}`)))
  );
}

const isTopLevel = ({ item }: Delta["functions" | "declarations"][number], name: string | undefined): boolean =>
  item.name === name && item.qualifiedName === name;

function reflects(exprs: Expr[], { functions }: Delta): boolean {
  const described = exprs.flatMap((expr) => (expr.kind === "name" && DESCRIBES_FUNCTION.exec(expr.name)?.[1]) || []);
  return (
    hasRole(exprs, "inspect") ||
    exprs.flatMap(namesIn).some((name) => DESCRIBES_ITSELF.test(name)) ||
    described.some((name) => functions.some((each) => isTopLevel(each, name)))
  );
}

/** `vars(make()) == {...}` is about what `make` gives. `typeof make().run` is only about a name. */
function comparesResult({ check }: LocatedCheck, exprs: Expr[], { functions, declarations }: Delta): boolean {
  const calls = exprs.filter((expr) => expr.kind === "call");
  const called = new Set(calls.map(({ name }) => name));
  const uncalled = new Set(exprs.map(lastName).filter(Boolean)).difference(called);
  return (
    ["equal", "type", "snapshot"].includes(check) &&
    [...functions, ...declarations].some(({ item }) => item.name !== "" && called.has(item.name)) &&
    !functions.some(({ item }) => item.owner !== null && uncalled.has(item.name))
  );
}

/** `assert module.thing` only asks whether the thing is there, and so does any check on a function that is not called. */
function asksIfThere({ check, how, subject }: LocatedCheck, { functions, declarations }: Delta): boolean {
  if (!subject || !(["truthy", "nullish", "type"].includes(check) || /defined|property/i.test(how))) return false;
  if (subject.kind === "call") return subject.name === "getattr" && subject.args.length === 3;
  return [...functions, ...declarations].some(
    (each) => each.how === "added" && isTopLevel(each, namesIn(subject).at(-1)),
  );
}

export function isSurface(check: LocatedCheck, delta: Delta, inScratch: boolean): boolean {
  const exprs = exprsOf(check);
  const subject = check.subject ? [...allExprs(check.subject)] : [];
  const looks = reflects(exprs, delta) || readsProject(subject, delta, inScratch);
  return looks ? !comparesResult(check, exprs, delta) : asksIfThere(check, delta);
}
