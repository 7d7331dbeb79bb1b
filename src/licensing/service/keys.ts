import { generateKeyPairSync } from "node:crypto";
import { join } from "node:path";
import { importJWK, type JWTPayload, SignJWT } from "jose";
import { usageError } from "../../core/errors";
import { writeAtomic } from "../../core/files";
import { ALGORITHM, KEYSET_VERSION, type PublicKey } from "../license";
import { atomically, type Store } from "./database";
import { newId } from "./secrets";

interface Key {
  kid: string;
  x: string;
  d: string;
  /** 1 for the one key that signs new licences. */
  signs: number;
  created_at: number;
}

const CURVE = { kty: "OKP", crv: "Ed25519" } as const;

export const listKeys = ({ db }: Store): Key[] => db.query<Key, []>("SELECT * FROM keys ORDER BY rowid").all();

// A key is imported once, not once for each request: jose remembers that by the object's identity.
const publicHalves = new Map<string, PublicKey>();
const privateHalves = new Map<string, ReturnType<typeof importJWK>>();

export const publicKeys = (store: Store): PublicKey[] =>
  listKeys(store).map(({ kid, x }) => publicHalves.getOrInsert(kid, { ...CURVE, x, kid }));

function keyNamed(store: Store, kid: string | undefined): Key {
  const key = listKeys(store).find((each) => (kid === undefined ? each.signs : each.kid === kid));
  if (!key) throw usageError(`no key ${kid ?? "to sign with"}`, "`shipmoor service key list` shows the keys.");
  return key;
}

/** Signs with the key that is in use, unless another is named. */
export async function sign(store: Store, typ: string, claims: JWTPayload, signer?: string): Promise<string> {
  const { kid, x, d } = keyNamed(store, signer);
  const key = await privateHalves.getOrInsertComputed(kid, () => importJWK({ ...CURVE, x, d }, ALGORITHM));
  return new SignJWT(claims).setProtectedHeader({ alg: ALGORITHM, typ, kid }).setIssuedAt(store.now()).sign(key);
}

export const keysetPath = ({ dir }: Store): string => join(dir, "keyset.json");

/** The public keys are written for the build under the same lock, and a failure to write them undoes the change. */
function changeKeys<T>(store: Store, change: () => T): T {
  return atomically(store.db, () => {
    const result = change();
    const keyset = { schema_version: KEYSET_VERSION, keys: publicKeys(store) };
    writeAtomic(keysetPath(store), `${JSON.stringify(keyset, null, 2)}\n`);
    return result;
  });
}

/** Only the first key signs at once. A later one must reach the users' binaries before it does. */
function insertKey({ db, now }: Store): string {
  const { x = "", d = "" } = generateKeyPairSync("ed25519").privateKey.export({ format: "jwk" });
  const kid = newId();
  db.run("INSERT INTO keys VALUES (?, ?, ?, NOT EXISTS (SELECT 1 FROM keys), ?)", [kid, x, d, now()]);
  return kid;
}

export const addKey = (store: Store): string => changeKeys(store, () => insertKey(store));

/** Returns the id of the key, if one had to be made. */
export const ensureKey = (store: Store): string | null =>
  changeKeys(store, () => (listKeys(store).length > 0 ? null : insertKey(store)));

export function useKey(store: Store, kid: string): void {
  atomically(store.db, () => store.db.run("UPDATE keys SET signs = (kid = ?)", [keyNamed(store, kid).kid]));
}

export function removeKey(store: Store, kid: string): void {
  changeKeys(store, () => {
    if (keyNamed(store, kid).signs) {
      throw usageError(`key ${kid} signs new licences`, "First choose another with `shipmoor service key use`.");
    }
    store.db.run("DELETE FROM keys WHERE kid = ?", [kid]);
  });
}
