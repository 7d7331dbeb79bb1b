import { CIContextProvider, FulcioSigner, InternalError, RekorWitness } from "@sigstore/sign";
import { messageOf, operationalError, usageError } from "../core/errors";
import { newKey } from "./keys";
import { bundling, signerOf } from "./sign";
import type { Sign } from "./statement";

const NETWORK = { retry: 2, timeout: 15_000 };

/** Signs with a short-lived certificate for the CI job's identity, and records that in the transparency log. */
export function keylessSigning(): Sign {
  const { env } = process;
  if (!env.SIGSTORE_ID_TOKEN && !(env.ACTIONS_ID_TOKEN_REQUEST_URL && env.ACTIONS_ID_TOKEN_REQUEST_TOKEN)) {
    throw usageError(
      "--keyless found no CI identity",
      "On GitHub, give the job `permissions: id-token: write`. Elsewhere, set SIGSTORE_ID_TOKEN.",
    );
  }
  const signer = new FulcioSigner({
    identityProvider: new CIContextProvider("sigstore"),
    keyHolder: signerOf(newKey()),
    fulcioBaseURL: env.SHIPMOOR_FULCIO_URL,
    ...NETWORK,
  });
  const log = new RekorWitness({
    rekorBaseURL: env.SHIPMOOR_REKOR_URL,
    entryType: "dsse",
    fetchOnConflict: true,
    ...NETWORK,
  });
  const sign = bundling(signer, [log]);
  return (payload) =>
    sign(payload).catch((error: unknown) => {
      throw operationalError(
        `keyless signing failed: ${failureOf(error)}`,
        "The statement is unsigned. Run it again, or leave --keyless out to sign with a key.",
      );
    });
}

function failureOf(error: unknown): string {
  if (!(error instanceof InternalError)) return messageOf(error);
  // The library's message quotes the token.
  if (error.code === "IDENTITY_TOKEN_PARSE_ERROR") return "the identity token is not a JWT";
  const detail = messageOf(error.cause ?? "");
  return error.message.includes(detail) ? error.message : `${error.message}: ${detail}`;
}
