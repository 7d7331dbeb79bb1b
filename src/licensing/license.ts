import { errors, type JWTPayload, type JWTVerifyOptions, jwtVerify } from "jose";
import { z } from "zod";
import { EXIT, ShipmoorError } from "../core/errors";
import { ACCOUNT_PLANS } from "./plans";
import { DAY } from "./time";

export const ALGORITHM = "EdDSA";
/** A JWT's `typ` holds the format's version, and keeps a receipt from passing as a licence. */
export const LICENSE_TYPE = "shipmoor.license.v1+jwt";
export const RECEIPT_TYPE = "shipmoor.admission.v1+jwt";
export const GRACE_SECONDS = 3 * DAY;
export const KEYSET_VERSION = "shipmoor.keyset.v1";

/** Strict, so that a private key is never taken for a public one and built into a binary. */
export const PublicKey = z.strictObject({
  kty: z.literal("OKP"),
  crv: z.literal("Ed25519"),
  x: z.base64url().length(43),
  kid: z.string(),
});
export type PublicKey = z.infer<typeof PublicKey>;

export const KeySet = z.object({ schema_version: z.literal(KEYSET_VERSION), keys: z.array(PublicKey).min(1) });

/** `sid` names the grant that the operator can revoke. */
const Claims = z.object({ sub: z.string(), sid: z.string(), plan: z.enum([...ACCOUNT_PLANS, "ci"]), exp: z.number() });
export type License = z.infer<typeof Claims>;

const GET_ANOTHER = "Run `shipmoor login`, or ask your operator for a new one.";

const FIXES = {
  unknown_signing_key: "Another service issued it, or its key is newer than this binary. Upgrade, or sign in again.",
  bad_signature: `It was altered. ${GET_ANOTHER}`,
  unsupported_algorithm: `It is not signed with Ed25519. ${GET_ANOTHER}`,
  expired: GET_ANOTHER,
  revoked: GET_ANOTHER,
  malformed: `Check that all of it was copied. ${GET_ANOTHER}`,
};
type Reason = keyof typeof FIXES;

export class LicenseError extends ShipmoorError {
  constructor(readonly reason: Reason) {
    super(`license verification failed: ${reason}`, FIXES[reason], EXIT.usage);
  }
}

function reasonFor(error: unknown): Reason {
  if (error instanceof LicenseError) return error.reason;
  if (error instanceof errors.JWSSignatureVerificationFailed) return "bad_signature";
  if (error instanceof errors.JOSEAlgNotAllowed) return "unsupported_algorithm";
  return error instanceof errors.JWTExpired ? "expired" : "malformed";
}

async function verify(token: string, keys: readonly PublicKey[], options: JWTVerifyOptions) {
  const keyFor = ({ kid }: { kid?: string }): PublicKey => {
    const key = keys.find((each) => each.kid === kid);
    if (!key) throw new LicenseError("unknown_signing_key");
    return key;
  };
  try {
    return await jwtVerify(token, keyFor, { ...options, algorithms: [ALGORITHM] });
  } catch (error) {
    throw new LicenseError(reasonFor(error));
  }
}

/** What a licence says, and which of `keys` signed it. */
export async function verifyLicense(
  token: string,
  keys: readonly PublicKey[],
  now: number,
): Promise<License & { kid: string }> {
  const options = { typ: LICENSE_TYPE, currentDate: new Date(now * 1000), clockTolerance: GRACE_SECONDS };
  const { payload, protectedHeader } = await verify(token, keys, options);
  const claims = Claims.safeParse(payload);
  if (!claims.success) throw new LicenseError("malformed");
  return { ...claims.data, kid: protectedHeader.kid as string };
}

/** Whether the service itself admitted this very request. */
export async function isReceiptFor(requestId: string, receipt: string, keys: readonly PublicKey[]): Promise<boolean> {
  const verified: { payload: JWTPayload } | null = await verify(receipt, keys, { typ: RECEIPT_TYPE }).catch(() => null);
  return verified?.payload.jti === requestId;
}
