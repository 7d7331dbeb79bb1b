import type { z } from "zod";
import type { Refusal } from "../protocol";
import type { Store } from "./database";
import type { InTurn } from "./group-commit";
import type { Limiter } from "./limiter";

/** One request, with all that its handler may use. */
export interface Visit {
  store: Store;
  request: Request;
  /** The caller's network address. */
  address: string;
  /** Where users reach the service. */
  publicUrl: string;
  limits: { guesses: Limiter; signIns: Limiter };
  inTurn: InTurn;
}

export type Handler = (visit: Visit) => Response | Promise<Response>;

/** Thrown to end a request with a 4xx. */
export class Rejection extends Error {
  readonly body: Refusal;
  constructor(
    readonly status: number,
    error: string,
    description?: string,
  ) {
    super(error);
    this.body = { error, error_description: description };
  }
}

export const json = (body: unknown, status = 200): Response =>
  Response.json(body, {
    status,
    headers: { "cache-control": "no-store", ...(status === 401 && { "www-authenticate": "Bearer" }) },
  });

export async function readForm<T>(request: Request, schema: z.ZodType<T>): Promise<T> {
  const form = await request.formData().catch(() => {
    throw new Rejection(400, "invalid_request", "the body must be a form");
  });
  const fields = Object.fromEntries(form);
  if (Object.keys(fields).length < [...form].length) throw new Rejection(400, "invalid_request", "a field is repeated");
  const parsed = schema.safeParse(fields);
  if (parsed.success) return parsed.data;
  throw new Rejection(400, "invalid_request", `${parsed.error.issues[0]?.path.join(".")} is missing or malformed`);
}
