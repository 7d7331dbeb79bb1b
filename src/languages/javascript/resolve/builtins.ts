import { lazy } from "../../../core/memo";

interface Table {
  /** Names joined by spaces, by module. A module that needs the `node:` prefix is listed with it. */
  modules: Record<string, string>;
  addedByBun: Record<string, string>;
}

const table = lazy((): Table => require("../tables/node.json"));

/** These gain names from the platform, the host program or the way that the process was started. */
const OPEN = new Set(["process", "constants", "cluster", "console"]);

/** The table's name for a built-in module. */
export function builtinOf(specifier: string): string | undefined {
  return [specifier, specifier.replace(/^node:/, "")].find((name) => Object.hasOwn(table().modules, name));
}

/** Undefined when they cannot be listed. */
export function namesOfBuiltin(module: string, underBun: boolean): string[] | undefined {
  if (OPEN.has(module)) return undefined;
  const { modules, addedByBun } = table();
  return ["default", modules[module], underBun && addedByBun[module]].flatMap((names) =>
    names ? names.split(" ") : [],
  );
}
