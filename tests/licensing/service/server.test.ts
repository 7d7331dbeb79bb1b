import { describe, expect, test } from "bun:test";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { CLIENT_ID, DEVICE_GRANT, PATHS } from "../../../src/licensing/protocol";
import { addAccount } from "../../../src/licensing/service/accounts";
import { WINDOW_SECONDS } from "../../../src/licensing/service/limiter";
import { EMAIL, licenseOf, postForm, useServers } from "../../support/service";

const { service } = useServers();

describe("the device flow", () => {
  async function pending(options) {
    const it = service(options);
    const secret = addAccount(it.store, EMAIL, "free");
    const start = () => postForm(it.url + PATHS.deviceCode, { client_id: CLIENT_ID });
    const code = await (await start()).json();
    const form = { client_id: CLIENT_ID, grant_type: DEVICE_GRANT, device_code: code.device_code };
    const poll = async (after = 0) => {
      it.clock.time += after;
      return (await postForm(it.url + PATHS.token, form)).json();
    };
    const approve = async (more = {}, headers = {}) =>
      (await it.answer({ user_code: code.user_code, secret, decision: "approve", ...more }, headers)).status;
    return { ...it, secret, code, start, poll, approve };
  }

  test("each hasty poll lengthens the interval", async () => {
    const { poll } = await pending();
    const errors = [];
    for (const after of [0, 5, 4, 9, 15]) errors.push((await poll(after)).error);
    const [wait, slow] = ["authorization_pending", "slow_down"];
    expect(errors).toEqual([wait, wait, slow, slow, wait]);
  });

  test("a code works once, however it is typed, and no secret is stored", async () => {
    const { code, secret, store, approve, poll } = await pending();
    const stored = () => readdirSync(store.dir).map((name) => readFileSync(join(store.dir, name), "latin1"));
    const sloppy = { user_code: ` ${code.user_code.toLowerCase().replace("-", " ")}`, email: "Dev@Example.com " };
    expect([await approve({ ...sloppy, secret: `${secret}\n` }), await approve()]).toEqual([200, 400]);
    const { refresh_token } = await poll();
    expect((await poll(5)).error).toBe("invalid_grant");
    expect(stored().join()).toContain(EMAIL);
    for (const each of [secret, refresh_token, code.device_code, code.user_code.replace("-", "")]) {
      expect(stored().join()).not.toContain(each);
    }
  });

  test("a denied or expired code cannot be approved", async () => {
    const denied = await pending();
    await denied.approve({ decision: "deny" });
    expect([await denied.approve(), (await denied.poll()).error]).toEqual([400, "access_denied"]);
    const late = await pending();
    expect([(await late.poll(600)).error, await late.approve()]).toEqual(["expired_token", 400]);
  });

  test("ten wrong guesses close the form for a while, whatever address a caller claims", async () => {
    const { approve, clock } = await pending();
    for (let n = 0; n < 10; n++) expect(await approve({ secret: "no" }, { "x-forwarded-for": `c${n}` })).toBe(403);
    expect(await approve()).toBe(429);
    clock.time += WINDOW_SECONDS;
    expect(await approve({ secret: "no" })).toBe(403);
  });

  test("behind a proxy a stranger cannot lock an account, and an account cannot guess codes from many places", async () => {
    const { approve, code } = await pending({ publicUrl: "https://licences.example.com" });
    expect(code.verification_uri).toBe("https://licences.example.com/device");
    const from = (address) => ({ "x-forwarded-for": `${Math.random()}, ${address}` });
    for (let n = 0; n < 10; n++) await approve({ secret: "no" }, from("stranger"));
    expect(await approve({ secret: "no" }, from("stranger"))).toBe(429);
    for (let n = 0; n < 10; n++) expect(await approve({ user_code: "BBBB" }, from(`place${n}`))).toBe(400);
    expect(await approve({}, from("another"))).toBe(429);
  });

  test("one address cannot fill the database with codes", async () => {
    const { start } = await pending();
    const replies = await Promise.all(Array.from({ length: 100 }, start));
    expect(replies.filter(({ status }) => status === 429)).toHaveLength(1);
  });

  test("what a link carries stays text", async () => {
    const page = await (await fetch(`${service().url}/device?user_code="><script>`)).text();
    expect(page).toContain('value="&quot;&gt;&lt;script&gt;"');
  });
});

describe("the meter", () => {
  const ask = (url, token, request_id = crypto.randomUUID()) =>
    postForm(url + PATHS.admissions, { request_id }, { authorization: `Bearer ${token}` });
  const admitted = async (count, ...args) =>
    (await Promise.all(Array.from({ length: count }, () => ask(...args)))).filter(({ ok }) => ok).length;

  test("belongs to the account, and renews with the month in UTC", async () => {
    const { store, url, clock } = service();
    clock.time = Date.parse("2030-12-31T23:59:59Z") / 1000;
    const [token, id] = [await licenseOf(store, "free"), crypto.randomUUID()];
    expect(await admitted(8, url, token, id)).toBe(8);
    expect(await admitted(8, url, token)).toBe(4);
    expect(await admitted(1, url, token, id)).toBe(1);
    const refusal = await (await ask(url, await licenseOf(store, "free", { email: "DEV@example.com" }))).json();
    expect(refusal.error_description).toEndWith("renew on 2031-01-01");
    expect(await admitted(1, url, await licenseOf(store, "free", { email: "other@example.com" }))).toBe(1);
    clock.time += 1;
    expect(await admitted(8, url, token)).toBe(5);
  });

  test("waits for the disk, and admits none of those whose commit fails", async () => {
    const { store, url } = service();
    const token = await licenseOf(store, "free");
    expect(store.db.query("PRAGMA synchronous").get()).toEqual({ synchronous: 2 });
    store.db.run("PRAGMA query_only = ON");
    expect(await admitted(2, url, token)).toBe(0);
    store.db.run("PRAGMA query_only = OFF");
    expect(await admitted(8, url, token)).toBe(5);
  });

  test("admits ic without end, and a CI token never", async () => {
    const { store, url } = service();
    expect(await admitted(8, url, await licenseOf(store, "ic"))).toBe(8);
    expect(await admitted(1, url, await licenseOf(store, "ci"))).toBe(0);
  });
});

describe("bad requests", () => {
  const FORM = { "content-type": "application/x-www-form-urlencoded" };
  const post = (body, headers = FORM) => ({ method: "POST", body, headers });
  const client = `client_id=${CLIENT_ID}`;
  test.each([
    ["an unknown path", "/nope", {}, 404],
    ["the wrong method", PATHS.admissions, {}, 405],
    ["JSON", PATHS.token, post("{}", { "content-type": "application/json" }), 400],
    ["a broken multipart body", PATHS.approval, post("x", { "content-type": "multipart/form-data; boundary=b" }), 400],
    ["another client", PATHS.deviceCode, post("client_id=other"), 400],
    ["a repeated field", PATHS.deviceCode, post(`${client}&${client}`), 400],
    ["another grant", PATHS.token, post(`${client}&grant_type=password`), 400],
    ["no licence", PATHS.admissions, post(`request_id=${crypto.randomUUID()}`), 401],
    ["a large body", PATHS.deviceCode, post(`${client}&pad=${"x".repeat(5000)}`), 413],
    [
      "a large body of unstated length",
      PATHS.deviceCode,
      post(new Blob([client, "&", "x".repeat(9000)]).stream().pipeThrough(new TransformStream())),
      413,
    ],
    ["large headers", PATHS.usage, { headers: { authorization: "x".repeat(40_000) } }, 431],
  ])("%s", async (_, path, request, status) => {
    const { url } = service();
    expect((await fetch(url + path, request)).status).toBe(status);
    expect((await fetch(url + PATHS.health)).status).toBe(200);
  });

  test("arbitrary forms and bytes get a 4xx", () => {
    const { url } = service();
    const names = fc.constantFrom(
      "device_code",
      "refresh_token",
      "request_id",
      "email",
      "secret",
      "user_code",
      "__proto__",
    );
    const start = fc.constantFrom(
      "",
      "decision=deny&",
      `${client}&grant_type=${DEVICE_GRANT}&`,
      `${client}&grant_type=refresh_token&`,
    );
    const form = fc.array(fc.tuple(names, fc.string({ unit: "binary" }))).map((pairs) => new URLSearchParams(pairs));
    const body = fc.oneof(
      fc.uint8Array(),
      fc.tuple(start, form).map((parts) => parts.join("")),
    );
    return fc.assert(
      fc.asyncProperty(fc.constantFrom(PATHS.token, PATHS.approval, PATHS.admissions), body, async (path, sent) => {
        expect((await fetch(url + path, post(sent))).status).toBeWithin(400, 500);
      }),
      { seed: 1, numRuns: 300 },
    );
  });
});
