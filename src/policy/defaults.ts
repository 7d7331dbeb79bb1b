import { LANGUAGE_IDS } from "../languages/facts";
import type { Config } from "./schema";

export const CONFIG_FILE = ".shipmoor.yaml";

export const HARNESS_MODES = ["observe", "feedback", "block"] as const;

// Apart from the schema, so that a project with no config never loads a validator.
export const DEFAULTS: Config = {
  schema_version: 1,
  ignore: [],
  languages: { enabled: [...LANGUAGE_IDS] },
  rules: { disabled: [], severity_overrides: {} },
  thresholds: { fail_on: "high" },
  diff: { only_introduced: true },
  tests: { reports: [], timeout: 600 },
  build: {},
  review: {},
  claim_check: { timeout: 120 },
  judge: { samples: 5, quorum: 4 },
  harness: { mode: "feedback", max_feedback_cycles: 3 },
};
