// Which licence is in force on this machine, and keeping it fresh.

import { z } from "zod";
import { messageOf, usageError } from "../core/errors";
import { type Authority, call, isRefusal } from "./client";
import { type Credentials, readCredentials, removeCredentials, writeCredentials } from "./credentials";
import { type License, LicenseError, verifyLicense } from "./license";
import { CLIENT_ID, PATHS, Tokens, Usage } from "./protocol";
import { DAY, epochSeconds, HOUR } from "./time";

const VARIABLES = ["SHIPMOOR_LICENSE_TOKEN", "SHIPMOOR_TOKEN"] as const;
type Variable = (typeof VARIABLES)[number];

/** For a call that the command can do without. */
const BRIEF_MS = 2000;

export interface Session extends License {
  token: string;
  source: Variable | "login";
}

/** The variable that takes the place of a sign-in, if one is set. */
export const overridingVariable = (): Variable | undefined => VARIABLES.find((name) => process.env[name]?.trim());

interface Asking {
  /** Ask the service even when that is not yet due. */
  checkIn?: boolean;
  /** Ask it only when due, even if the stored licence no longer verifies: a hook must not wait on it at every edit. */
  hurried?: boolean;
  /** Hears why the stored licence was kept, when a fresh one was asked for. */
  onKept?(cause: string): void;
}

/** Throws a usage error unless a valid licence is at hand. */
export async function openSession(
  authority: Authority,
  { checkIn = false, hurried, onKept }: Asking = {},
): Promise<Session> {
  const variable = overridingVariable();
  if (variable) return fromVariable(authority, variable, checkIn);
  const stored = readCredentials();
  if (!stored) {
    throw usageError("not signed in", "Run `shipmoor login`. In CI, set SHIPMOOR_TOKEN or SHIPMOOR_LICENSE_TOKEN.");
  }
  const asStored = (): Promise<Session> => sessionOf(authority, stored.license, "login");
  const afresh = async (): Promise<Session> => sessionOf(authority, await renewed(authority, stored, onKept), "login");
  // The refresh token goes only to the service that issued it.
  if (stored.service_url !== authority.url) return asStored();
  if (checkIn || epochSeconds() >= stored.renew_after) return afresh();
  return hurried ? asStored() : asStored().catch(afresh);
}

async function sessionOf({ keys }: Authority, token: string, source: Session["source"]): Promise<Session> {
  const license = await verifyLicense(token, keys, epochSeconds());
  return { ...license, plan: source === "SHIPMOOR_TOKEN" ? "ci" : license.plan, token, source };
}

async function fromVariable(authority: Authority, variable: Variable, checkIn: boolean): Promise<Session> {
  const session = await sessionOf(authority, process.env[variable]?.trim() ?? "", variable);
  // CI tokens live long and leak easily, so each use hears of a revocation. An outage must not stop a pipeline.
  if (checkIn || session.plan === "ci") {
    await call(authority, PATHS.usage, Usage, { bearer: session.token, timeoutMs: BRIEF_MS }).catch((error) => {
      if (isRefusal(error, "revoked")) throw new LicenseError("revoked");
    });
  }
  return session;
}

/** A fresh licence, or the stored one while the service has none to give that this binary can verify. */
async function renewed(authority: Authority, stored: Credentials, onKept: Asking["onKept"]): Promise<string> {
  const form = { grant_type: "refresh_token", client_id: CLIENT_ID, refresh_token: stored.refresh_token };
  try {
    const tokens = await call(authority, PATHS.token, Tokens, { form, timeoutMs: BRIEF_MS });
    await verifyLicense(tokens.access_token, authority.keys, epochSeconds());
    replace(stored, credentialsOf(authority, tokens));
    return tokens.access_token;
  } catch (error) {
    if (isRefusal(error, "invalid_grant")) {
      replace(stored, null);
      throw new LicenseError("revoked");
    }
    replace(stored, { ...stored, renew_after: epochSeconds() + HOUR });
    onKept?.(messageOf(error));
    return stored.license;
  }
}

/** While the service was being asked, the user may have signed out, or in again. That stands. */
function replace(stored: Credentials, next: Credentials | null): void {
  try {
    if (!Bun.deepEquals(readCredentials(), stored)) return;
    if (next) writeCredentials(next);
    else removeCredentials();
  } catch {
    // An agent's sandbox may make the home folder read-only. The next command then asks the service again.
  }
}

const credentialsOf = ({ url }: Authority, tokens: Tokens): Credentials => ({
  service_url: url,
  license: tokens.access_token,
  refresh_token: tokens.refresh_token,
  renew_after: epochSeconds() + DAY,
});

/** Keeps what a sign-in gave, once it verifies. */
export async function startSession(authority: Authority, tokens: Tokens): Promise<Session> {
  const session = await sessionOf(authority, tokens.access_token, "login");
  writeCredentials(credentialsOf(authority, tokens));
  return session;
}

/** Removes the stored sign-in, however damaged, and revokes it if the service can be told. */
export async function endSession(authority: Authority): Promise<"none" | "revoked" | "removed"> {
  try {
    const stored = readCredentials();
    if (!stored) return "none";
    if (stored.service_url !== authority.url) return "removed";
    await call(authority, PATHS.revoke, z.object({}), { form: { client_id: CLIENT_ID, token: stored.refresh_token } });
    return "revoked";
  } catch {
    return "removed";
  } finally {
    removeCredentials();
  }
}
