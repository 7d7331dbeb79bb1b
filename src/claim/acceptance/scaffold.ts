import { stringify } from "yaml";
import { maskSecrets } from "../../core/secrets";
import { headlineOf } from "../intent/ticket";
import { deriveCriteria } from "./derive";

export const KINDS = ["feature", "fix", "refactor", "docs", "deps"] as const;
export type Kind = (typeof KINDS)[number];

const scalar = (text: string): string => stringify(text, { lineWidth: 0 }).trimEnd();

const SUITE = "  - { text: The whole suite passes, check: suite }";
const BUILD = "  - { text: The project builds, check: build }";

const byTest = (texts: string[]): string[] => [
  "  # A bare line is proven by a test that fails without the change. claim-check prints the tag for its name.",
  ...texts.map((text) => `  - ${scalar(text)}`),
  "  # - text: What must keep working",
  "  #   check: preserved",
  "  #   tests: [path/to/file::test_name]",
];

function criteriaFor(kind: Kind, derived: string[] | undefined, builds: boolean): string[] {
  switch (kind) {
    case "feature":
      return byTest(derived ?? ["Replace this with one thing that the feature does"]);
    case "fix":
      return byTest(derived ?? ["Replace this with what now happens where the bug was"]);
    case "refactor":
      return [
        "  - text: Behaviour is unchanged",
        "    check: preserved",
        "    tests: [] # fill in: folders, files or test ids, such as path/to/file::test_name",
        SUITE,
      ];
    case "docs":
      return [
        "  - text: Replace this with what the page now covers",
        "    check: artifact",
        "    path: README.md",
        "    contains: Replace this with words that it must contain",
        "  - { text: The text is clear and accurate, check: judgment, required: false }",
      ];
    case "deps":
      return [SUITE, ...(builds ? [BUILD] : []), "  - { text: Every import still resolves, check: scan }"];
  }
}

/** A starting set, with the checks that fit a kind of change. */
export function scaffold(kind: Kind, options: { intent?: string; builds: boolean }): string {
  const intent = options.intent && maskSecrets(options.intent);
  const goal = intent ? headlineOf(intent) : "Replace this with what the change must achieve";
  const criteria = criteriaFor(kind, intent ? deriveCriteria(intent) : undefined, options.builds);
  return [`goal: ${scalar(goal)}`, "acceptance_criteria:", ...criteria, ""].join("\n");
}
