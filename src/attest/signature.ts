import type { KeyObject } from "node:crypto";
import { existsSync } from "node:fs";
import { type Bundle, bundleFromJSON } from "@sigstore/bundle";
import { dsse } from "@sigstore/core";
import { TrustedRoot } from "@sigstore/protobuf-specs";
import { toSignedEntity, toTrustMaterial, Verifier } from "@sigstore/verify";
import { type Check, failed, passed } from "../core/check";
import { messageOf, usageError } from "../core/errors";
import { readInput } from "../core/files";
import { hintOf, isSignedBy } from "./keys";
import { bundlePathOf, PAYLOAD_TYPE } from "./statement";

export const STATEMENT_LIMIT = { what: "statement", maxBytes: 16 << 20 };
const BUNDLE_LIMIT = { what: "bundle", maxBytes: 2 * STATEMENT_LIMIT.maxBytes };
const SIGN_AGAIN = "Run the check again for a new statement and bundle.";

/** A CI job, as its certificate names it, and the Sigstore instance that may vouch for it. */
export interface Identity {
  name: string;
  issuer: string;
  trustedRootPath: string;
}

/** Whose signature counts. */
export type Trust = { keys: KeyObject[]; whose: string } | { identity: Identity };

/** Whether the bundle beside a statement holds a trusted signature over exactly these bytes. */
export function checkSignature(path: string, bytes: Uint8Array, trust: Trust): Check {
  const bundlePath = bundlePathOf(path);
  if (!existsSync(bundlePath)) return failed(`unsigned: there is no ${bundlePath}`, "Keep the two files together.");
  const bundle = parseBundle(readInput(bundlePath, BUNDLE_LIMIT));
  if (bundle?.content.$case !== "dsseEnvelope" || bundle.content.dsseEnvelope.payloadType !== PAYLOAD_TYPE) {
    return failed(`${bundlePath} is not the Sigstore bundle of an in-toto statement`, SIGN_AGAIN);
  }
  const { payload, signatures } = bundle.content.dsseEnvelope;
  if (!payload.equals(bytes)) return failed("the file differs from the statement that was signed", SIGN_AGAIN);
  if ("identity" in trust) return checkIdentity(bundle, trust.identity);
  if (bundle.verificationMaterial.content.$case !== "publicKey") {
    return failed("it was signed keyless", "Say whom you trust with --identity, --issuer and --trusted-root.");
  }
  const signed = dsse.preAuthEncoding(PAYLOAD_TYPE, payload);
  const key = trust.keys.find((one) => signatures.some(({ sig }) => isSignedBy(one, signed, sig)));
  return key
    ? passed(`signed with ${trust.whose} (SHA256:${hintOf(key)})`)
    : failed(`not signed with ${trust.whose}`, "If you trust the signer, pass their public key with --key.");
}

function parseBundle(text: string): Bundle | null {
  try {
    return bundleFromJSON(JSON.parse(text));
  } catch {
    return null;
  }
}

function checkIdentity(bundle: Bundle, { name, issuer, trustedRootPath }: Identity): Check {
  const verifier = verifierFor(trustedRootPath);
  const fix = "Check --identity, --issuer and --trusted-root.";
  try {
    // The library's own policy reads the name as an unanchored pattern, so it is compared here.
    const { identity } = verifier.verify(toSignedEntity(bundle));
    const signer = `${identity?.subjectAlternativeName} (issuer ${identity?.extensions?.issuer})`;
    const isExpected = identity?.subjectAlternativeName === name && identity.extensions?.issuer === issuer;
    return isExpected ? passed(`signed by ${signer}`) : failed(`signed by someone else: ${signer}`, fix);
  } catch (error) {
    return failed(`the keyless signature does not hold: ${messageOf(error)}`, fix);
  }
}

function verifierFor(trustedRootPath: string): Verifier {
  const text = readInput(trustedRootPath, { what: "trusted root", maxBytes: 1 << 20 });
  try {
    const root = TrustedRoot.fromJSON(JSON.parse(text));
    // A private instance may run no certificate log.
    return new Verifier(toTrustMaterial(root), { ctlogThreshold: Math.min(root.ctlogs.length, 1) });
  } catch (error) {
    throw usageError(
      `trusted root malformed: ${trustedRootPath}: ${messageOf(error)}`,
      "Give the trusted_root.json of the Sigstore instance.",
    );
  }
}
