import { realpathSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";

export const SET_NAME = "acceptance.yaml";
export const SET_PATH = `.shipmoor/${SET_NAME}`;
export const DRAFT_NAME = "acceptance.yaml.draft";
export const DRAFT_PATH = `.shipmoor/${DRAFT_NAME}`;
export const BRANCH_SETS = ".shipmoor/acceptance";

export const isSetPath = (path: string): boolean => /^\.shipmoor\/acceptance(\/[^/]+)?\.yaml$/.test(path);

export const pinPathOf = (setPath: string): string => `${setPath.replace(/\.ya?ml$/, "")}.json`;

/** A path that the user typed, from the repository root. It starts with ".." when it lies outside. */
export const fromRoot = (root: string, typed: string): string => relative(root, real(resolve(typed)));

function real(path: string): string {
  try {
    return realpathSync(path);
  } catch {
    return join(real(dirname(path)), basename(path));
  }
}
