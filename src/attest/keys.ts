import { createPrivateKey, createPublicKey, generateKeyPairSync, type KeyObject, verify } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { usageError } from "../core/errors";
import { createPrivate, readInput, writeAtomic } from "../core/files";
import { homeFolder, homePath } from "../core/state";

const MAX_KEY_BYTES = 64 << 10;
const SIGNING_TYPES = ["ec", "ed25519", "rsa"];

export const ownKeyPath = (): string => homePath("keys", "signing.key");
const ownPublicKeyPath = (): string => homePath("keys", "signing.pub");

export const newKey = (): KeyObject => generateKeyPairSync("ec", { namedCurve: "P-256" }).privateKey;

const publicHalf = (key: KeyObject): KeyObject => (key.type === "public" ? key : createPublicKey(key));
export const publicPem = (key: KeyObject): string => publicHalf(key).export({ type: "spki", format: "pem" }).toString();
export const publicDer = (key: KeyObject): Buffer => publicHalf(key).export({ type: "spki", format: "der" });

/** Ed25519 hashes for itself, and refuses to be told how. */
export const hashFor = (key: KeyObject): string | null => (key.asymmetricKeyType === "ed25519" ? null : "sha256");

export function isSignedBy(key: KeyObject, data: Uint8Array, signature: Uint8Array): boolean {
  try {
    return verify(hashFor(key), data, key, signature);
  } catch {
    // A signature of another algorithm throws, where a wrong one answers false.
    return false;
  }
}

/** How a bundle names a key: the SHA-256 of its public half, in base64. */
export const hintOf = (key: KeyObject): string => Bun.CryptoHasher.hash("sha256", publicDer(key), "base64");

function readKey(path: string, what: string, parse: (pem: string) => KeyObject, fix: string): KeyObject {
  const pem = readInput(path, { what, maxBytes: MAX_KEY_BYTES });
  try {
    const key = parse(pem);
    if (SIGNING_TYPES.includes(key.asymmetricKeyType ?? "")) return key;
  } catch {
    // OpenSSL's own messages name its decoders, and would not help.
  }
  throw usageError(`${what} malformed: ${path}: not an ECDSA, Ed25519 or RSA key in PEM form`, fix);
}

export const readPrivateKey = (path: string): KeyObject =>
  readKey(path, "signing key", createPrivateKey, "Use a private key that has no passphrase.");

export const readPublicKey = (path: string): KeyObject =>
  readKey(path, "public key", createPublicKey, "Export one with: openssl pkey -in KEY.pem -pubout");

/** The key that `SHIPMOOR_SIGNING_KEY` names, if it is set. */
export function namedKey(): KeyObject | null {
  const path = process.env.SHIPMOOR_SIGNING_KEY;
  if (!path) return null;
  // Treated as a path, the key would be printed in the error.
  if (/[\n\r]|-----/.test(path) || (path.length > 100 && !existsSync(path))) {
    throw usageError("SHIPMOOR_SIGNING_KEY is not the path of a file", "Write the key to a file, and give its path.");
  }
  return readPrivateKey(path);
}

/** This user's key, made on first use. Throws where it cannot be stored. */
export function ownKey(): KeyObject {
  const [path, publicPath] = [ownKeyPath(), ownPublicKeyPath()];
  if (!existsSync(path)) storeNewKey(path);
  const key = readPrivateKey(path);
  const pem = publicPem(key);
  if (!existsSync(publicPath) || readFileSync(publicPath, "utf8") !== pem) writeAtomic(publicPath, pem, 0o644);
  return key;
}

function storeNewKey(path: string): void {
  homeFolder("keys");
  createPrivate(path, (temporary) => writeFileSync(temporary, newKey().export({ type: "pkcs8", format: "pem" })));
}

/** The public halves of the keys that this user signs with. Makes none. */
export function ownPublicKeys(): KeyObject[] {
  const stored = [ownPublicKeyPath(), ownKeyPath()].find(existsSync);
  const named = namedKey();
  return [...(stored ? [readPublicKey(stored)] : []), ...(named ? [createPublicKey(named)] : [])];
}
