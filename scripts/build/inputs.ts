import { createPublicKey, type KeyObject } from "node:crypto";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { publicDer } from "../../src/attest/keys";
import type { Embedded } from "../../src/core/embedded";
import { KeySet } from "../../src/licensing/license";
import { isPrivateChannel } from "../../src/licensing/protocol";

export const INPUT_FLAGS = {
  "release-key": { type: "string", multiple: true },
  "release-url": { type: "string" },
  keys: { type: "string" },
  "service-url": { type: "string" },
} as const;

interface InputFlags {
  "release-key"?: string[];
  "release-url"?: string;
  keys?: string;
  "service-url"?: string;
}

/** npm runs a script in the package's folder, but a path is meant from where it was typed. */
export const typedPath = (path: string): string =>
  resolve((process.env.npm_lifecycle_event === "compile" && process.env.INIT_CWD) || "", path);

/** The values that the flags put into the binary. */
export function embeddedFrom(flags: InputFlags): Embedded {
  const { keys, "service-url": serviceUrl, "release-url": releaseUrl } = flags;
  if (!keys !== !serviceUrl) throw new Error("the managed edition needs both --keys and --service-url");
  return {
    releaseKeys: flags["release-key"]?.flatMap(releaseKeysIn),
    releaseUrl: releaseUrl && baseUrl(releaseUrl),
    licensing:
      keys && serviceUrl
        ? { keyset: licenceKeyset(typedPath(keys)), serviceUrl: licenceService(serviceUrl) }
        : undefined,
  };
}

function baseUrl(text: string): string {
  const url = URL.parse(text);
  if (!url || !["http:", "https:"].includes(url.protocol)) throw new Error(`not an HTTP or HTTPS URL: ${text}`);
  return url.href.replace(/\/+$/, "");
}

/** P-256 is what both OpenSSL and the LibreSSL of macOS can verify in install.sh. */
export function releaseKeyOf(key: KeyObject): string {
  if (key.asymmetricKeyDetails?.namedCurve !== "prime256v1") throw new Error("a release key must be ECDSA P-256");
  return publicDer(key).toString("base64");
}

/** A PEM file may hold several keys. */
function releaseKeysIn(path: string): string[] {
  const pems = readFileSync(typedPath(path), "utf8").match(/-----BEGIN PUBLIC KEY.*?END PUBLIC KEY-----/gs);
  if (!pems) throw new Error(`${path} holds no public key in PEM form`);
  return pems.map((pem) => releaseKeyOf(createPublicKey(pem)));
}

function licenceKeyset(path: string): unknown {
  const keyset = KeySet.safeParse(JSON.parse(readFileSync(path, "utf8")));
  if (!keyset.success) throw new Error(`${path} is not the keyset.json that \`shipmoor service init\` writes`);
  return keyset.data;
}

function licenceService(url: string): string {
  if (!isPrivateChannel(url)) throw new Error(`--service-url must be HTTPS, or HTTP on loopback: ${url}`);
  return baseUrl(url);
}
