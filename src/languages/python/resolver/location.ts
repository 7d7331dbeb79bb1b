import type { Resolution } from "../../language";
import type { Module, Modules } from "./modules";

/** Where an import leads. */
export interface Location {
  resolution: Resolution;
  /** The project's modules that it may be. */
  modules: Module[];
  /** Whether something else may be meant instead of `modules`, or may add to them. Slow, so asked last. */
  isShared(name: string): boolean;
}

export const IN_ENVIRONMENT: Resolution = { status: "found", origin: "environment" };

export const at = (resolution: Resolution): Location => ({ resolution, modules: [], isShared: () => false });

/** The modules that `parts` leads to from any of `starts`, or why there are none. */
export function follow(modules: Modules, starts: Module[], parts: string[], specifier: string): Location {
  const ends = starts.map((start) => modules.descend(start, parts));
  const complete = ends.filter(({ rest }) => rest.length === 0).map(({ reached }) => reached);
  if (complete.some(({ opaque }) => opaque)) return at(IN_ENVIRONMENT);
  if (complete.length > 0) {
    const paths = complete.flatMap(({ files }) => files);
    return { ...at({ status: "found", origin: "project", paths }), modules: complete };
  }
  if (ends.some(({ reached, rest }) => modules.mayAppear(reached, rest[0] as string))) return at(IN_ENVIRONMENT);
  return at({ status: "missing", subtype: "unresolved_local", detail: `the project has no module ${specifier}` });
}
