import { bundlePathOf, type Descriptor, type Sign } from "../../attest/statement";
import type { Change } from "../../change/change";
import { fromRoot } from "../../claim/acceptance/places";
import { isStream } from "../../core/files";
import type { Args } from "../command";
import { warn } from "../print";
import { checkedOutputs } from "./output";

export const KEYLESS_ARG = {
  keyless: { type: "boolean", description: "Sign with the CI job's identity, through Sigstore" },
} as const satisfies Args;

interface Flags {
  keyless: boolean;
  output?: string;
  "markdown-summary"?: string;
  "trace-out"?: string;
}

/** Call before the work: it names the content as it is now, and refuses a wrong key or path before time is spent. */
export async function openAttesting(
  change: Change,
  flags: Flags,
  statementPath: string | undefined,
): Promise<{ subject: Descriptor; sign: Sign | null }> {
  const statementFiles = statementPath && !isStream(statementPath) ? [statementPath, bundlePathOf(statementPath)] : [];
  const outputs = checkedOutputs([...statementFiles, flags.output, flags["markdown-summary"], flags["trace-out"]]);
  const written = outputs.map((path) => fromRoot(change.repo.root, path));
  // The signing code loads while git hashes the files.
  const [subject, sign] = await Promise.all([
    import("../../evidence/passed/subject").then(({ subjectOf }) => subjectOf(change, written)),
    import("../../attest/signing").then(({ openSigning }) => openSigning(flags.keyless, warn)),
  ]);
  return { subject, sign };
}
