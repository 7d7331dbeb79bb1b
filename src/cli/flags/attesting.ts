import { bundlePathOf, type Descriptor, type Sign } from "../../attest/statement";
import type { Change } from "../../change/change";
import { fromRoot } from "../../claim/acceptance/places";
import { operationalError, usageError } from "../../core/errors";
import { canWrite, isStream } from "../../core/files";
import type { Args } from "../command";
import { warn } from "../print";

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
  const outputs = [...statementFiles, flags.output, flags["markdown-summary"], flags["trace-out"]]
    .filter((path) => path !== undefined)
    .filter((path) => !isStream(path));
  const unwritable = outputs.find((path) => !canWrite(path));
  if (unwritable) throw operationalError(`cannot write ${unwritable}`, "Name a file, in a folder that is writable.");
  const written = outputs.map((path) => fromRoot(change.repo.root, path));
  const twice = written.find((path, at) => written.indexOf(path) < at);
  if (twice) throw usageError(`two outputs would be written to ${twice}`, "Give each a file of its own.");
  // The signing code loads while git hashes the files.
  const [subject, sign] = await Promise.all([
    import("../../evidence/passed/subject").then(({ subjectOf }) => subjectOf(change, written)),
    import("../../attest/signing").then(({ openSigning }) => openSigning(flags.keyless, warn)),
  ]);
  return { subject, sign };
}
