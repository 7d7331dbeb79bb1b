import { afterEach } from "bun:test";
import { PATHS } from "../../src/licensing/protocol";
import { createDatabase, openStore } from "../../src/licensing/service/database";
import { issueLicense } from "../../src/licensing/service/grants";
import { addKey, publicKeys } from "../../src/licensing/service/keys";
import { serve } from "../../src/licensing/service/server";
import { epochSeconds } from "../../src/licensing/time";
import { scratchFolder } from "./repo";

export const EMAIL = "dev@example.com";

/** A new service's state, on a clock that stands still until the test sets `clock.time`. */
export function makeStore() {
  const dir = scratchFolder();
  const clock = { time: epochSeconds() };
  createDatabase(dir);
  const store = { ...openStore(dir), now: () => clock.time, clock };
  addKey(store);
  return store;
}

export const licenseOf = (store, plan, more = {}) =>
  issueLicense(store, { email: EMAIL, plan, days: 90, label: "test", ...more });

export const postForm = (url, form, headers = {}) =>
  fetch(url, { method: "POST", body: new URLSearchParams(form), headers });

/** Call at the top of a test file. What it returns starts servers that stop when their test ends. */
export function useServers() {
  const running = [];
  afterEach(() => Promise.all(running.splice(0).map((server) => server.stop(true))));
  const keep = (server) => running[running.push(server) - 1];
  return {
    /** The real service. */
    service(options = {}) {
      const store = makeStore();
      const server = keep(serve(store, { port: 0, ...options }));
      const url = server.url.origin;
      const answer = (form, headers) => postForm(url + PATHS.approval, { email: EMAIL, ...form }, headers);
      return { store, server, url, answer, clock: store.clock, authority: { url, keys: publicKeys(store) } };
    },
    /** Something else on loopback. Returns its URL. */
    standIn: (fetch) => keep(Bun.serve({ hostname: "127.0.0.1", port: 0, fetch })).url.origin,
  };
}
