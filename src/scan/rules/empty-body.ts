import type { FunctionFact } from "../../languages/facts";
import type { ScannedFile } from "../file";
import { isOverridden } from "../overrides";
import { type Fault, inScripts, type Rule } from "../rule";
import {
  admitsStub,
  basesOf,
  bodyText,
  concreteFunctions,
  documentationOf,
  functionFault,
  isForOnePlatform,
  remarksIn,
  replacesWorkingBody,
  saysByDesign,
} from "../stubs";

/** Names of functions that callers need to exist, whether or not there is anything to do. */
const HOOK_NAME =
  /^(__\w+__|constructor|_*(on|before|after|pre|post|did|will|visit|ngOn|open|close|stop|pause|resume)(_|[A-Z])\w*|_*(close|flush|dispose|destroy|cleanup|set_?up|tear_?down|init|ready|deactivate)|\w*[hH]ook|_+)$/;
const BASE_NAME = /^_?(Base|Abstract|Default)|(Base|Mixin|Listener|Visitor|Observer|Hooks?|Callbacks?|Plugin)$/;

export const emptyBody: Rule = {
  name: "placeholder.empty_body",
  severity: "medium",
  summary: "A concrete function that does nothing",
  why: "Callers take it that the work was done, and nothing tells them otherwise.",
  limits:
    "Hooks, callbacks, constructors, decorated functions, overrides, overridden defaults, null objects and bodies with a comment that explains them are left alone, unless they say TODO or replace a working body.",
  fix: "Write the function, or say in a comment why there is nothing to do.",
  examples: {
    python: {
      bad: 'def cancel(order):\n    """Cancel the order."""\n    pass',
      good: 'def cancel(order):\n    """Cancel the order."""\n    order.status = "cancelled"',
    },
    ...inScripts({
      bad: "export function cancel(order) {}",
      good: 'export function cancel(order) {\n  order.status = "cancelled";\n}',
    }),
    go: {
      bad: "package orders\n\nfunc Cancel(open map[int]bool, id int) {}",
      good: "package orders\n\nfunc Cancel(open map[int]bool, id int) {\n\tdelete(open, id)\n}",
    },
  },
  async check(file) {
    const faults = await Promise.all(concreteFunctions(file, "empty").map((fn) => faultIn(file, fn)));
    return faults.filter((fault) => fault !== null);
  },
};

async function faultIn(file: ScannedFile, fn: FunctionFact): Promise<Fault | null> {
  const [remarks, documentation] = [remarksIn(file, fn), documentationOf(file, fn)];
  const fault = functionFault(file, fn, "does nothing");
  if (admitsStub(file, fn)) return fault;
  if (remarks || saysByDesign(documentation) || fn.name === "constructor") return null;
  if (!replacesWorkingBody(file, fn) && mayBeEmpty(file, fn)) return null;
  return (await isOverridden(file, fn)) ? null : fault;
}

function mayBeEmpty(file: ScannedFile, fn: FunctionFact): boolean {
  const decorators = fn.decorators.filter((name) => name !== "staticmethod" && name !== "classmethod");
  if (HOOK_NAME.test(fn.name) || decorators.length > 0 || fn.parent !== null) return true;
  if (file.language === "go") return fn.owner !== null || isForOnePlatform(file);
  if (fn.owner) return BASE_NAME.test(fn.owner) || basesOf(file, fn).length > 0 || isSignature(file, fn);
  // Under an `if` or a `try`, it is a fallback or a declaration for the type checker.
  if (file.language === "python") return /[ \t]/.test(file.source.charAt(fn.span.start - 1));
  // What is left in a script may be a property or a variable's first value.
  const isDeclared = /^(export |async |function\b)/.test(file.source.slice(fn.span.start, fn.span.start + 9));
  return !isDeclared && !(file.exports.names.includes(fn.name) && fn.parameters.length > 0);
}

/** A class in which every method is `...` describes an interface. */
const isSignature = (file: ScannedFile, { owner }: FunctionFact): boolean =>
  file.functions.every((fn) => fn.owner !== owner || bodyText(file, fn).endsWith("..."));
