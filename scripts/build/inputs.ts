import { createPublicKey } from "node:crypto";
import { readFileSync } from "node:fs";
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

/** The values that the flags put into the binary. */
export function embeddedFrom(flags: InputFlags): Embedded {
  const { keys, "service-url": serviceUrl, "release-url": releaseUrl } = flags;
  if (!keys !== !serviceUrl) throw new Error("the managed edition needs both --keys and --service-url");
  return {
    releaseKeys: flags["release-key"]?.map(releaseKey),
    releaseUrl: releaseUrl && baseUrl(releaseUrl),
    licensing: keys && serviceUrl ? { keyset: licenceKeyset(keys), serviceUrl: licenceService(serviceUrl) } : undefined,
  };
}

function baseUrl(text: string): string {
  const url = URL.parse(text);
  if (!url || !["http:", "https:"].includes(url.protocol)) throw new Error(`not an HTTP or HTTPS URL: ${text}`);
  return url.href.replace(/\/+$/, "");
}

/** P-256 is what both OpenSSL and the LibreSSL of macOS can verify in install.sh. */
function releaseKey(path: string): string {
  const key = createPublicKey(readFileSync(path));
  if (key.asymmetricKeyDetails?.namedCurve !== "prime256v1") throw new Error(`${path} is not an ECDSA P-256 key`);
  return key.export({ type: "spki", format: "der" }).toString("base64");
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
