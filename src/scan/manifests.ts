import type { ScanLanguage } from "./file";

export const SCRIPTS: ScanLanguage[] = ["typescript", "javascript"];
const MANIFESTS: [RegExp, ScanLanguage[]][] = [
  [/(^|\/)(package\.json|[tj]sconfig[\w.-]*\.json|deno\.jsonc?|pnpm-workspace\.yaml)$/, SCRIPTS],
  [/(^|\/)go\.(mod|work)$/, ["go"]],
  [/(^|\/)(pyproject\.toml|setup\.(py|cfg)|Pipfile|environment\.ya?ml)$|requirements[\w./-]*\.(txt|in)$/, ["python"]],
];

/** The languages whose imports a file governs; undefined unless it is a manifest. */
export const languagesOfManifest = (path: string): ScanLanguage[] | undefined =>
  MANIFESTS.find(([pattern]) => pattern.test(path))?.[1];
