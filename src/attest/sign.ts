import { type KeyObject, sign } from "node:crypto";
import { bundleToJSON } from "@sigstore/bundle";
import type { Signer, Witness } from "@sigstore/sign";
// The package's index also loads an HTTP client, which only keyless signing needs.
import { DSSEBundleBuilder } from "@sigstore/sign/dist/bundler/dsse";
import { hashFor, hintOf, publicPem } from "./keys";
import { PAYLOAD_TYPE, type Sign } from "./statement";

export const signerOf = (key: KeyObject): Signer => ({
  sign: async (data) => ({
    signature: sign(hashFor(key), data, key),
    key: { $case: "publicKey", publicKey: publicPem(key), hint: hintOf(key) },
  }),
});

export function bundling(signer: Signer, witnesses: Witness[] = []): Sign {
  return async (data) => {
    const bundle = await new DSSEBundleBuilder({ signer, witnesses }).create({ data, type: PAYLOAD_TYPE });
    // The builder copies the key's hint here, and cosign then rejects a good signature.
    for (const signature of bundle.content.dsseEnvelope.signatures) signature.keyid = "";
    return bundleToJSON(bundle);
  };
}
