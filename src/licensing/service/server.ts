import type { Server } from "bun";
import { codeOf, messageOf, operationalError } from "../../core/errors";
import { printable } from "../../core/output";
import { PATHS } from "../protocol";
import { admitCheck, grantToken, revokeToken, showUsage, startSignIn } from "./api";
import { showApproval, submitApproval } from "./approval";
import type { Store } from "./database";
import { groupCommits } from "./group-commit";
import { type Handler, json, Rejection, type Visit } from "./http";
import { listKeys } from "./keys";
import { limiter } from "./limiter";

const MAX_BODY_BYTES = 4 << 10;
const WRONG_GUESSES = 10;
const SIGN_INS = 100;

const ROUTES = new Map<string, Record<string, Handler>>([
  [PATHS.deviceCode, { POST: startSignIn }],
  [PATHS.token, { POST: grantToken }],
  [PATHS.revoke, { POST: revokeToken }],
  [PATHS.approval, { GET: showApproval, POST: submitApproval }],
  [PATHS.usage, { GET: showUsage }],
  [PATHS.admissions, { POST: admitCheck }],
  [PATHS.health, { GET: ({ store }) => json({ ok: listKeys(store).length > 0 }) }],
]);

export interface ServeOptions {
  port: number;
  host?: string;
  /** The address of the proxy that adds TLS. With it, callers are told apart by `X-Forwarded-For`. */
  publicUrl?: string;
}

export function serve(store: Store, { port, host = "127.0.0.1", publicUrl }: ServeOptions): Server<undefined> {
  const inTurn = groupCommits(store.db);
  const limits = { guesses: limiter(WRONG_GUESSES, store.now), signIns: limiter(SIGN_INS, store.now) };
  function fetch(request: Request, server: Server<undefined>): Promise<Response> {
    // Only the last entry is the proxy's own word. A caller can make up the others.
    const forwarded = publicUrl && request.headers.get("x-forwarded-for")?.split(",").at(-1)?.trim();
    const address = forwarded || (server.requestIP(request)?.address ?? "");
    return respond({ store, request, address, limits, inTurn, publicUrl: publicUrl ?? server.url.origin });
  }
  try {
    return Bun.serve({ port, hostname: host, maxRequestBodySize: MAX_BODY_BYTES, development: false, fetch });
  } catch (error) {
    throw operationalError(
      `cannot listen on ${host}:${port}: ${codeOf(error) ?? messageOf(error)}`,
      "Choose another --port or --host.",
    );
  }
}

async function respond(visit: Visit): Promise<Response> {
  const { method, url } = visit.request;
  const path = URL.parse(url)?.pathname ?? "";
  try {
    const route = ROUTES.get(path);
    if (!route) throw new Rejection(404, "not_found");
    const handler = route[method];
    if (handler) return await handler(visit);
    return new Response(null, { status: 405, headers: { allow: Object.keys(route).join(", ") } });
  } catch (error) {
    if (error instanceof Rejection) return json(error.body, error.status);
    console.error("%s", printable(`${new Date().toISOString()} ${method} ${path} failed: ${messageOf(error)}`));
    return json({ error: "server_error" }, 500);
  }
}
