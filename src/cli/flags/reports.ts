import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { Change } from "../../change/change";
import type { Args } from "../command";

export const REPORT_ARG = {
  report: { type: "string", multiple: true, valueHint: "GLOB", description: "JUnit XML reports to use (repeatable)" },
} as const satisfies Args;

/** A glob is meant from the current folder, unless its first folder is only found from the repository root. */
export const reportGlobs = (globs: string[], { repo }: Change): string[] =>
  globs.map((glob) =>
    process.cwd() !== repo.root && existsSync(glob.replace(/[^/]*[*?[{].*$/, "") || ".") ? resolve(glob) : glob,
  );
