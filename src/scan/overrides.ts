import type { Facts, FunctionFact } from "../languages/facts";
import { isTestCode } from "../languages/test-code";
import type { ScannedFile } from "./file";
import { filesMentioning } from "./mentions";

/** Whether a class in this file descends from `owner` and has its own `method`. */
function overrides(
  { declarations, functions }: Pick<Facts, "declarations" | "functions">,
  owner: string,
  method: string,
) {
  const family = new Set([owner]);
  const isHeir = (bases: string[]): boolean =>
    bases.some((base) => family.has(/(\w+)\s*(?:[[<(].*)?$/s.exec(base)?.[1] ?? ""));
  for (const { name, bases } of declarations) if (isHeir(bases)) family.add(name);
  family.delete(owner);
  return functions.some((fn) => fn.name === method && family.has(fn.owner ?? "") && fn.shape !== "not_implemented");
}

/** Whether a subclass outside the tests supplies this method, which makes the base's version a default. */
export async function isOverridden(file: ScannedFile, { owner, name }: FunctionFact): Promise<boolean> {
  if (!owner || file.language === "go") return false;
  if (overrides(file, owner, name)) return true;
  const candidates = await filesMentioning(file.project, owner, name);
  return candidates.some((path) => {
    const facts = isTestCode(path) ? null : file.project.facts(path);
    return facts !== null && overrides(facts, owner, name);
  });
}
