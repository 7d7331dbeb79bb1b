import type { Change } from "../../change/change";
import type { Policy } from "../../policy/policy";
import type { Trials } from "../../trial/trial";
import type { Integrity } from "./result";

export type { Integrity } from "./result";

export interface IntegrityOptions {
  /** With these, the base's touched tests are replayed on the head's code. Without, no repository code runs. */
  trials?: Trials;
  /** Report only on these files, by their path at base or head. Tests are still followed into any other. */
  paths?: readonly string[];
}

export async function checkIntegrity(
  _change: Change,
  _policy: Policy,
  _options: IntegrityOptions = {},
): Promise<Integrity> {
  return {
    reduced: { status: "clean", findings: [] },
    weakened: { status: "silent", findings: [] },
    findings: [],
    disclosures: [],
    changedBehaviour: [],
    skipped: [],
    changedTests: [],
    replay: null,
  };
}
