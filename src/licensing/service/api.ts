// The endpoints that the command line calls.

import { z } from "zod";
import { LicenseError, RECEIPT_TYPE, verifyLicense } from "../license";
import { type Admission, CLIENT_ID, DEVICE_GRANT, type DeviceCode, PATHS } from "../protocol";
import { issueCodes, poll } from "./device-codes";
import { type Grant, liveGrant, redeem, signOut } from "./grants";
import { type Handler, json, Rejection, readForm, type Visit } from "./http";
import { publicKeys, sign } from "./keys";
import { admit, usageOf } from "./meter";

const OAuthForm = z.object({
  client_id: z.string(),
  grant_type: z.string().optional(),
  device_code: z.string().optional(),
  refresh_token: z.string().optional(),
  token: z.string().optional(),
});
type OAuthField = keyof z.infer<typeof OAuthForm>;

const AdmissionForm = z.object({ request_id: z.uuid() });

/** Checks the client, and returns a getter that insists on its field. */
async function readOAuthForm(request: Request): Promise<(name: OAuthField) => string> {
  const form = await readForm(request, OAuthForm);
  if (form.client_id !== CLIENT_ID) throw new Rejection(400, "invalid_client");
  return (name) => {
    const value = form[name];
    if (!value) throw new Rejection(400, "invalid_request", `${name} is missing`);
    return value;
  };
}

export const startSignIn: Handler = async ({ store, request, address, publicUrl, limits }) => {
  await readOAuthForm(request);
  if (limits.signIns.isSpent(address)) throw new Rejection(429, "slow_down", "too many sign-ins from this address");
  limits.signIns.count(address);
  const codes = issueCodes(store);
  const verification_uri = publicUrl + PATHS.approval;
  const verification_uri_complete = `${verification_uri}?user_code=${codes.user_code}`;
  return json({ ...codes, verification_uri, verification_uri_complete } satisfies DeviceCode);
};

export const grantToken: Handler = async ({ store, request }) => {
  const field = await readOAuthForm(request);
  const grantType = field("grant_type");
  if (grantType !== DEVICE_GRANT && grantType !== "refresh_token") throw new Rejection(400, "unsupported_grant_type");
  const shown =
    grantType === DEVICE_GRANT ? poll(store, field("device_code")) : { refreshToken: field("refresh_token") };
  if ("error" in shown) throw new Rejection(400, shown.error);
  const tokens = await redeem(store, shown.refreshToken);
  if (!tokens) throw new Rejection(400, "invalid_grant");
  return json(tokens);
};

/** RFC 7009: an unknown token gets the same answer as a known one. */
export const revokeToken: Handler = async ({ store, request }) => {
  signOut(store, (await readOAuthForm(request))("token"));
  return json({});
};

async function bearerOf({ store, request }: Visit): Promise<Grant & { kid: string }> {
  const token = request.headers.get("authorization")?.replace(/^Bearer +/i, "") ?? "";
  const { sid, kid } = await verifyLicense(token, publicKeys(store), store.now()).catch((error) => {
    throw error instanceof LicenseError ? new Rejection(401, "invalid_token", error.message) : error;
  });
  const grant = liveGrant(store, sid);
  if (!grant) throw new Rejection(401, "revoked", "the licence was revoked, or its account disabled");
  return { ...grant, kid };
}

export const showUsage: Handler = async (visit) => json(usageOf(visit.store, await bearerOf(visit)));

export const admitCheck: Handler = async (visit) => {
  const { request_id } = await readForm(visit.request, AdmissionForm);
  const grant = await bearerOf(visit);
  const { admitted, usage } = await visit.inTurn(() => admit(visit.store, grant, request_id));
  if (usage.limit === 0) throw new Rejection(403, "insufficient_scope", "a CI token is for scan alone");
  if (!admitted) {
    const description = `this month's ${usage.limit} claim checks are used up; they renew on ${usage.renews_on}`;
    throw new Rejection(403, "allowance_exhausted", description);
  }
  // The licence's own key signs, because that is the one key that the caller is sure to know.
  const receipt = await sign(visit.store, RECEIPT_TYPE, { jti: request_id }, grant.kid);
  return json({ receipt, usage } satisfies Admission);
};
