import { expect, test } from "bun:test";
import fc from "fast-check";
import { decodeJwt, decodeProtectedHeader, SignJWT } from "jose";
import { GRACE_SECONDS, KeySet, LICENSE_TYPE, RECEIPT_TYPE, verifyLicense } from "../../src/licensing/license";
import { isPrivateChannel } from "../../src/licensing/protocol";
import { listKeys, publicKeys, sign } from "../../src/licensing/service/keys";
import { licenseOf, makeStore } from "../support/service";

const store = makeStore();
const keys = publicKeys(store);
const token = await licenseOf(store, "free");
const [header, payload, signature] = token.split(".");
const claims = decodeJwt(token);
const encoded = (value) => Buffer.from(JSON.stringify(value)).toString("base64url");

const verdictOn = (text, now = store.now()) =>
  verifyLicense(text, keys, now).then(
    ({ plan }) => plan,
    ({ reason }) => reason,
  );

test("a licence holds through its grace, and no longer", async () => {
  expect(await verdictOn(token)).toBe("free");
  expect(await verdictOn(token, claims.exp + GRACE_SECONDS - 1)).toBe("free");
  expect(await verdictOn(token, claims.exp + GRACE_SECONDS)).toBe("expired");
});

const headed = (more) => ({ ...decodeProtectedHeader(token), ...more });
test.each([
  ["another service's", await licenseOf(makeStore(), "ic"), "unknown_signing_key"],
  ["an altered plan", `${header}.${encoded({ ...claims, plan: "ic" })}.${signature}`, "bad_signature"],
  ["alg: none", `${encoded(headed({ alg: "none" }))}.${payload}.`, "unsupported_algorithm"],
  [
    "an HMAC keyed with the public key",
    await new SignJWT(claims).setProtectedHeader(headed({ alg: "HS256" })).sign(Buffer.from(keys[0].x)),
    "unsupported_algorithm",
  ],
  ["a receipt", await sign(store, RECEIPT_TYPE, claims), "malformed"],
  ["one that never expires", await sign(store, LICENSE_TYPE, { ...claims, exp: undefined }), "malformed"],
  ["half of one", token.slice(0, 150), "malformed"],
])("refuses %s", async (_, text, reason) => expect(await verdictOn(text)).toBe(reason));

test("no edit to what is signed goes unnoticed", () => {
  const place = fc.nat(header.length + payload.length);
  return fc.assert(
    fc.asyncProperty(place, fc.string({ maxLength: 3 }), async (at, text) => {
      const edited = token.slice(0, at) + text + token.slice(at + 1);
      fc.pre(edited !== token);
      expect(await verdictOn(edited)).toMatch(/^(malformed|bad_signature|unknown_signing_key|unsupported_algorithm)$/);
    }),
    { seed: 1 },
  );
});

test("a key set never holds a private key", () => {
  const withKeys = (list) => KeySet.safeParse({ schema_version: "shipmoor.keyset.v1", keys: list }).success;
  expect([withKeys(keys), withKeys([{ ...keys[0], d: listKeys(store)[0].d }]), withKeys([])]).toEqual([
    true,
    false,
    false,
  ]);
});

test.each([
  ["https://licences.example.com/base", true],
  ["http://127.0.0.1:8750", true],
  ["http://LOCALHOST:8750", true],
  ["http://[::1]:8750", true],
  ["http://licences.example.com", false],
  ["http://192.0.2.1", false],
  ["http://127.0.0.1.example.com", false],
  ["http://localhost@example.com", false],
  ["ftp://127.0.0.1", false],
  ["127.0.0.1:8750", false],
])("credentials may go to %s: %p", (url, may) => expect(isPrivateChannel(url)).toBe(may));
