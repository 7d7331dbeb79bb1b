import type { FunctionFact } from "../../languages/facts";
import type { ScannedFile } from "../file";
import { isOverridden } from "../overrides";
import { saysTodo } from "../remarks";
import { type Fault, inScripts, type Rule } from "../rule";
import {
  basesOf,
  concreteFunctions,
  documentationOf,
  functionFault,
  isForOnePlatform,
  replacesWorkingBody,
  saysByDesign,
  wordsIn,
} from "../stubs";

const BASE_NAME = /^_?(Base|Abstract|I[A-Z][a-z])|(Base|ABC|Mixin|Interface|Protocol)$/;
const ABSTRACT_BASE = /\bABC(Meta)?\b/;
const LEFT_TO_OTHERS = /\b(must|should) (be )?(implement|defin|provid)/i;
/** The function is the fallback for types that have no implementation of their own. */
const DISPATCHER = /dispatch|(^|\.)(register|setter|deleter)/;
/** Raising is how a Python class declines an operator. */
const OPERATOR = /^__(?!init|call)\w+__$/;

export const notImplemented: Rule = {
  name: "placeholder.not_implemented",
  severity: "high",
  summary: 'A concrete function that only throws "not implemented"',
  why: "The function looks finished from outside and fails on its first call.",
  limits:
    "It is high when it replaces a working body or says TODO, else medium. Abstract methods, base methods that are meant to be overridden, deliberate refusals, tests and examples are left alone.",
  fix: "Write the function, or mark it abstract if subclasses are to supply it.",
  examples: {
    python: {
      bad: "def refund(order):\n    raise NotImplementedError  # TODO",
      good: "def refund(order):\n    return order.total - order.fees",
    },
    ...inScripts({
      bad: 'export function refund(order) {\n  throw new Error("TODO: not implemented");\n}',
      good: "export function refund(order) {\n  return order.total - order.fees;\n}",
    }),
    go: {
      bad: 'package orders\n\nfunc Refund(total, fees int) int {\n\tpanic("TODO: not implemented")\n}',
      good: "package orders\n\nfunc Refund(total, fees int) int {\n\treturn total - fees\n}",
    },
  },
  async check(file) {
    const faults = await Promise.all(concreteFunctions(file, "not_implemented").map((fn) => faultIn(file, fn)));
    return faults.filter((fault) => fault !== null);
  },
};

async function faultIn(file: ScannedFile, fn: FunctionFact): Promise<Fault | null> {
  const inside = wordsIn(file, fn);
  const words = `${documentationOf(file, fn)}\n${inside}`;
  const [todo, replaced] = [saysTodo(words), replacesWorkingBody(file, fn)];
  const isExplained = saysByDesign(words) || LEFT_TO_OTHERS.test(inside);
  const isBase = BASE_NAME.test(fn.owner ?? "") || basesOf(file, fn).some((base) => ABSTRACT_BASE.test(base));
  if (fn.decorators.some((name) => DISPATCHER.test(name))) return null;
  if (!todo && !replaced && (isExplained || isBase || isForOnePlatform(file) || OPERATOR.test(fn.name))) return null;
  if (await isOverridden(file, fn)) return null;

  const fault = functionFault(file, fn, `${replaced ? "worked before, and now " : ""}only throws "not implemented"`);
  const isDeliberate = !todo && saysByDesign(inside);
  const subtype = replaced ? "replaced_body" : todo ? "todo" : "new";
  return { ...fault, subtype, severity: (todo || replaced) && !isDeliberate ? "high" : "medium" };
}
