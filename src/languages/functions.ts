import type { Facts, FunctionFact } from "./facts";
import { contains } from "./spans";

export type FunctionParts = Pick<FunctionFact, "name" | "span" | "body" | "shape"> & Partial<FunctionFact>;

/**
 * Adds a function, working out its parent. Call it in source order. Unless it is given, the qualified name joins
 * those of the nearest named function around it, its owner and its own.
 */
export function addFunction({ functions }: Pick<Facts, "functions">, parts: FunctionParts): FunctionFact {
  let parent = functions.length > 0 ? functions.length - 1 : null;
  const around = (): FunctionFact | undefined => functions[parent ?? -1];
  while (parent !== null && !contains((around() as FunctionFact).span, parts.span)) parent = around()?.parent ?? null;
  const fn: FunctionFact = {
    qualifiedName: [around()?.qualifiedName, parts.owner, parts.name].filter(Boolean).join("."),
    owner: null,
    parent,
    parameters: [],
    decorators: [],
    abstract: false,
    documented: false,
    ...parts,
  };
  functions.push(fn);
  return fn;
}
