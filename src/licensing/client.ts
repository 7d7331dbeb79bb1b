import type { z } from "zod";
import { EMBEDDED } from "../core/embedded";
import { codeOf, EXIT, messageOf, ShipmoorError, usageError } from "../core/errors";
import { KeySet, type PublicKey } from "./license";
import { isPrivateChannel, Refusal } from "./protocol";

/** The service that a managed build answers to. */
export interface Authority {
  url: string;
  keys: readonly PublicKey[];
}

/** Null in the open edition. */
export function embeddedAuthority(): Authority | null {
  const { licensing } = EMBEDDED;
  return licensing ? { url: licensing.serviceUrl, keys: KeySet.parse(licensing.keyset).keys } : null;
}

/** No answer, or none that the service would give. */
export class Unreachable extends ShipmoorError {
  constructor(url: string, why: string) {
    const fix = "Check your connection and try again. If it lasts, tell your operator.";
    super(`cannot reach the licence service at ${url}: ${why}`, fix, EXIT.operational);
  }
}

/** The service said no. */
class Refused extends ShipmoorError {
  readonly error: string;
  constructor({ error, error_description }: Refusal) {
    super(`the licence service refused: ${error_description ?? error}`, "Ask your operator.", EXIT.usage);
    this.error = error;
  }
}

export const isRefusal = (error: unknown, code: string): error is Refused =>
  error instanceof Refused && error.error === code;

interface Call {
  form?: Record<string, string>;
  bearer?: string;
  timeoutMs?: number;
}

const TIMEOUT_MS = 10_000;

export async function call<T>({ url }: Authority, path: string, reply: z.ZodType<T>, request: Call): Promise<T> {
  if (!isPrivateChannel(url)) {
    throw usageError(`refusing to send credentials to ${url}`, "The service's URL must be HTTPS or loopback.");
  }
  const { status, body } = await exchange(url, path, request);
  const answer = status === 200 ? reply.safeParse(body) : null;
  if (answer?.success) return answer.data;
  const refusal = status >= 400 && status < 500 ? Refusal.safeParse(body) : null;
  throw refusal?.success ? new Refused(refusal.data) : new Unreachable(url, `unexpected reply (HTTP ${status})`);
}

async function exchange(url: string, path: string, { form, bearer, timeoutMs = TIMEOUT_MS }: Call) {
  try {
    const response = await fetch(url + path, {
      method: form ? "POST" : "GET",
      body: form && new URLSearchParams(form),
      headers: bearer ? { authorization: `Bearer ${bearer}` } : {},
      signal: AbortSignal.timeout(timeoutMs),
      // A redirect, a proxy for plain HTTP, or NODE_TLS_REJECT_UNAUTHORIZED would each show credentials to another party.
      redirect: "manual",
      proxy: url.startsWith("http:") ? false : undefined,
      tls: { rejectUnauthorized: true },
    });
    return { status: response.status, body: (await response.json().catch(() => null)) as unknown };
  } catch (error) {
    throw new Unreachable(url, codeOf(error) ?? messageOf(error));
  }
}
