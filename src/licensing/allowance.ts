import { operationalError, usageError } from "../core/errors";
import { type Authority, call, isRefusal, Unreachable } from "./client";
import { isReceiptFor, LicenseError } from "./license";
import { Admission, PATHS, Usage } from "./protocol";
import type { Session } from "./session";

const RETRY_PAUSES_MS = [250, 750];

export const usageOf = (authority: Authority, { token }: Session): Promise<Usage> =>
  call(authority, PATHS.usage, Usage, { bearer: token });

/** Spends one of the month's claim checks. The service learns the licence and a random id, and nothing of the change. */
export async function admit(authority: Authority, { token }: Session): Promise<Usage> {
  // Every try carries the same id, so one whose answer was lost is not counted again.
  const request = { bearer: token, form: { request_id: crypto.randomUUID() } };
  const { receipt, usage } = await retrying(() => call(authority, PATHS.admissions, Admission, request)).catch(explain);
  if (await isReceiptFor(request.form.request_id, receipt, authority.keys)) return usage;
  throw operationalError(`the admission from ${authority.url} is not signed by the service`, "Tell your operator.");
}

async function retrying<T>(attempt: () => Promise<T>): Promise<T> {
  for (const pause of RETRY_PAUSES_MS) {
    try {
      return await attempt();
    } catch (error) {
      if (!(error instanceof Unreachable)) throw error;
      await Bun.sleep(pause);
    }
  }
  return attempt();
}

function explain(error: unknown): never {
  if (isRefusal(error, "revoked")) throw new LicenseError("revoked");
  if (isRefusal(error, "allowance_exhausted")) {
    throw usageError(
      error.message,
      "`shipmoor scan` still works. For unmetered checks, ask your operator for plan ic.",
    );
  }
  if (error instanceof Unreachable) {
    throw operationalError(error.message, `On this plan each claim check is admitted online first. ${error.fix}`);
  }
  throw error;
}
