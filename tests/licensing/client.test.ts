import { afterEach, beforeEach, describe, expect, setSystemTime, test } from "bun:test";
import { existsSync, writeFileSync } from "node:fs";
import { admit, usageOf } from "../../src/licensing/allowance";
import { credentialsPath, removeCredentials } from "../../src/licensing/credentials";
import { awaitApproval, requestCode } from "../../src/licensing/device-login";
import { addAccount, resetSecret, setDisabled, setPlan } from "../../src/licensing/service/accounts";
import { listGrants, redeem, revoke, signIn } from "../../src/licensing/service/grants";
import { addKey, listKeys, publicKeys, removeKey, useKey } from "../../src/licensing/service/keys";
import { endSession, openSession, startSession } from "../../src/licensing/session";
import { DAY } from "../../src/licensing/time";
import { scratchFolder } from "../support/repo";
import { EMAIL, licenseOf, useServers } from "../support/service";

const { service, standIn } = useServers();
const { SHIPMOOR_HOME } = process.env;
beforeEach(() => {
  process.env.SHIPMOOR_HOME = scratchFolder();
});
afterEach(() => {
  setSystemTime();
  delete process.env.SHIPMOOR_TOKEN;
  process.env.SHIPMOOR_HOME = SHIPMOOR_HOME;
});

describe("waiting for approval", () => {
  /** `during` is called in each wait with its number, and may return how much of the wait really passed. */
  async function login(during) {
    const it = service();
    const secret = addAccount(it.store, EMAIL, "ic");
    const code = await requestCode(it.authority);
    const decide = (decision) => it.answer({ user_code: code.user_code, secret, decision }).then(() => undefined);
    const waits = [];
    const outcome = await awaitApproval(it.authority, code, async (seconds) => {
      const passed = await during(waits.push(seconds), { ...it, decide });
      it.clock.time += passed ?? seconds;
    }).then(
      () => "approved",
      ({ message }) => message,
    );
    return { outcome, waits };
  }

  test("slow_down adds five seconds for good", async () => {
    const result = await login((turn, { decide }) => (turn === 2 ? 1 : turn === 4 ? decide("approve") : undefined));
    expect(result).toEqual({ outcome: "approved", waits: [5, 5, 10, 10] });
  });

  test("denial and expiry end it", async () => {
    expect(await login((_, { decide }) => decide("deny"))).toEqual({ outcome: "the sign-in was denied", waits: [5] });
    expect(await login(() => 600)).toEqual({ outcome: "the code expired before it was approved", waits: [5] });
  });

  test("it backs off while the service is down", async () => {
    const { outcome, waits } = await login((_, { server }) => server.stop(true));
    expect(waits).toEqual([5, 10, 20, 40, 80, 160]);
    expect(outcome).toStartWith("cannot reach the licence service");
  });
});

describe("a stored sign-in", () => {
  async function signedIn() {
    const it = service();
    addAccount(it.store, EMAIL, "free");
    await startSession(it.authority, await redeem(it.store, signIn(it.store, EMAIL)));
    const passDays = (days) => {
      it.clock.time += days * DAY + 60;
      setSystemTime(it.clock.time * 1000);
    };
    return { ...it, passDays };
  }

  test("takes up a new plan within a day", async () => {
    const { store, authority, passDays } = await signedIn();
    setPlan(store, EMAIL, "ic");
    expect((await openSession(authority)).plan).toBe("free");
    passDays(1);
    expect((await openSession(authority)).plan).toBe("ic");
  });

  test("outlasts a holiday, but not months without use", async () => {
    const { authority, passDays } = await signedIn();
    passDays(60);
    expect((await openSession(authority)).sub).toBe(EMAIL);
    passDays(94);
    await expect(openSession(authority)).rejects.toThrow("revoked");
  });

  test("works offline until its grace ends", async () => {
    const { server, authority, passDays } = await signedIn();
    await server.stop(true);
    passDays(9);
    expect((await openSession(authority)).sub).toBe(EMAIL);
    passDays(1);
    await expect(openSession(authority)).rejects.toThrow("license verification failed: expired");
  });

  test.each([
    ["revoked", (store) => revoke(store, listGrants(store)[0].id)],
    ["disabled", (store) => setDisabled(store, EMAIL, true)],
    ["given a new secret", (store) => resetSecret(store, EMAIL)],
  ])("ends once %s", async (_, act) => {
    const { store, authority } = await signedIn();
    const session = await openSession(authority);
    act(store);
    await expect(admit(authority, session)).rejects.toThrow("license verification failed: revoked");
    await expect(openSession(authority, { checkIn: true })).rejects.toThrow("revoked");
    expect(existsSync(credentialsPath())).toBe(false);
  });

  test("lives through a key rotation, in an old binary and a new one", async () => {
    const { store, authority: old } = await signedIn();
    const [{ kid: first }] = listKeys(store);
    const second = addKey(store);
    expect(() => removeKey(store, first)).toThrow("signs new licences");
    useKey(store, second);
    const kept = await openSession(old, { checkIn: true });
    expect([kept.kid, (await admit(old, kept)).used]).toEqual([first, 1]);
    removeKey(store, first);
    await expect(admit(old, kept)).rejects.toThrow("unknown_signing_key");
    expect((await openSession({ ...old, keys: publicKeys(store) })).kid).toBe(second);
  });

  test("is never shown to another service", async () => {
    const { authority } = await signedIn();
    const heard = [];
    const other = { ...authority, url: standIn((request) => new Response(String(heard.push(request.url)))) };
    await openSession(other, { checkIn: true });
    expect([await endSession(other), heard]).toEqual(["removed", []]);
  });

  test("is not brought back by a renewal that was under way at sign-out", async () => {
    const { authority } = await signedIn();
    const renewal = openSession(authority, { checkIn: true });
    removeCredentials();
    await renewal;
    expect(existsSync(credentialsPath())).toBe(false);
  });

  test("that is damaged says so, and can be removed", async () => {
    const { authority } = await signedIn();
    writeFileSync(credentialsPath(), "{");
    await expect(openSession(authority)).rejects.toThrow("is damaged");
    await endSession(authority);
    await expect(openSession(authority)).rejects.toThrow("not signed in");
  });
});

test("a CI token hears of its revocation, and is not stopped by an outage", async () => {
  const { store, server, authority } = service();
  process.env.SHIPMOOR_TOKEN = `${await licenseOf(store, "ci")}\r\n`;
  revoke(store, (await openSession(authority)).sid);
  await expect(openSession(authority)).rejects.toThrow("revoked");
  await server.stop(true);
  expect((await openSession(authority)).plan).toBe("ci");
});

describe("admission", () => {
  /** A gateway in front of the real service. `relay` gets each reply and the requests so far. */
  async function behind(relay) {
    const { store, url, authority } = service();
    const bodies = [];
    const gateway = standIn(async (request) => {
      const body = await request.text();
      bodies.push(body);
      return relay(
        await fetch(url + new URL(request.url).pathname, { method: "POST", headers: request.headers, body }),
        bodies,
      );
    });
    const session = { token: await licenseOf(store, "free") };
    return {
      bodies,
      ask: () => admit({ ...authority, url: gateway }, session),
      usage: () => usageOf(authority, session),
    };
  }

  test("a retry after a lost answer is counted once, and only a random id is sent", async () => {
    const { ask, usage, bodies } = await behind((reply, { length }) =>
      length < 3 ? new Response("", { status: 502 }) : reply,
    );
    await ask();
    expect([bodies.length, new Set(bodies).size, (await usage()).used]).toEqual([3, 1, 1]);
    expect(bodies[0]).toMatch(/^request_id=[\da-f-]{36}$/);
  });

  test("an old answer does not admit a new run", async () => {
    let first: unknown;
    const { ask } = await behind(async (reply) => {
      first ??= await reply.json();
      return Response.json(first);
    });
    await ask();
    await expect(ask()).rejects.toThrow("is not signed by the service");
  });

  test("a redirect is not followed", async () => {
    const heard = [];
    const elsewhere = standIn((request) => new Response(String(heard.push(request.url))));
    const { ask } = await behind(() => Response.redirect(elsewhere, 307));
    await expect(ask()).rejects.toThrow("HTTP 307");
    expect(heard).toEqual([]);
  });
});
