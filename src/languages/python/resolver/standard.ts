// The standard library, over every supported version and platform.

import { lazy, memo } from "../../../core/memo";
import type { Lookup } from "../../language";

interface Table {
  /** Each module's public names, or "*" where they are not known. */
  modules: Record<string, string>;
  /** For a module or name that is gone, the x of the last Python 3.x that had it. */
  lastMinor: Record<string, number>;
}

const table = lazy((): Table => require("../tables/standard.json"));
const namesOf = memo((module: string) => new Set(table().modules[module]?.split(" ")));

/** Programs and installations add to these. */
const OPEN = /^(builtins|__main__|site|sitecustomize|usercustomize|idlelib|turtledemo)(\.|$)/;
/** What these hold depends on the system that Python was built on. */
const SYSTEM_DEPENDENT =
  /^(os|posix|errno|socket|signal|termios|tty|fcntl|select|resource|mmap|locale|curses|stat|time|ssl|syslog|sqlite3)$/;
const SET_BY_HOSTS = /^sys\.(frozen|real_prefix|pypy_\w+|gettotalrefcount|getobjects|oxidized)$|^curses\./;

/** `oldest` gives the x of the oldest Python 3.x that the project runs on. It is asked only if it matters. */
export type Oldest = () => number;

function isGone(dotted: string, oldest: Oldest): boolean {
  const last = Object.hasOwn(table().lastMinor, dotted) ? table().lastMinor[dotted] : undefined;
  return last !== undefined && last < oldest();
}

export function isStandard(module: string, oldest: Oldest): boolean {
  if (OPEN.test(module)) return true;
  // Python's own test suite is often not installed, and projects have a `test` package of their own.
  if (module === "test") return false;
  return (
    Object.hasOwn(table().modules, module) &&
    !isGone(module, oldest) &&
    !isGone(module.split(".", 1)[0] as string, oldest)
  );
}

export function standardLookup(module: string, name: string, oldest: Oldest): Lookup {
  const [names, dotted] = [namesOf(module), `${module}.${name}`];
  const isListed = names.has(name) && (SYSTEM_DEPENDENT.test(module) || !isGone(dotted, oldest));
  if (isListed || isStandard(dotted, oldest)) return { status: "found" };
  const isUnlisted =
    names.has("*") ||
    name.startsWith("_") ||
    OPEN.test(module) ||
    SET_BY_HOSTS.test(dotted) ||
    (SYSTEM_DEPENDENT.test(module) && name === name.toUpperCase());
  return isUnlisted
    ? { status: "unknown" }
    : { status: "missing", known: [...names].filter((other) => other !== name) };
}
