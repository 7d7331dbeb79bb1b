// Just enough of a CI token service, Fulcio and Rekor, on loopback, to sign and verify against.
import { createHash, generateKeyPairSync, sign, X509Certificate } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { exec, scratchFolder } from "../support/repo";
import { serve } from "../support/serving";

export const IDENTITY = "https://ci.example/team/repo/gate.yml@main";
export const ISSUER = "https://tokens.example";

const encode = (data, encoding = "base64") => Buffer.from(data).toString(encoding);
const hash = (...parts) =>
  createHash("sha256")
    .update(Buffer.concat(parts.map(Buffer.from)))
    .digest();
const TOKEN = `e30.${encode(JSON.stringify({ iss: ISSUER, sub: "repo" }), "base64url")}.c2ln`;

function certificateAuthority() {
  const cwd = scratchFolder();
  const openssl = (line) => exec(["sh", "-ec", `openssl ${line}`], { cwd }).stdout;
  openssl("req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout ca.key -out ca.pem -subj /CN=ca");
  writeFileSync(join(cwd, "ext"), `subjectAltName=URI:${IDENTITY}\n1.3.6.1.4.1.57264.1.8=ASN1:UTF8String:${ISSUER}\n`);
  return {
    root: readFileSync(join(cwd, "ca.pem"), "utf8"),
    issue(publicKey) {
      writeFileSync(join(cwd, "leaf.pub"), publicKey);
      return openssl("x509 -new -force_pubkey leaf.pub -subj /CN=leaf -CA ca.pem -CAkey ca.key -extfile ext");
    },
  };
}

/** The answer of a log whose only entry is this envelope. */
function logEntry({ payload, signatures }, key, logId) {
  const payloadHash = { algorithm: "sha256", value: encode(hash(Buffer.from(payload, "base64")), "hex") };
  const spec = { payloadHash, signatures: [{ signature: signatures[0].sig }] };
  const body = JSON.stringify({ apiVersion: "0.0.1", kind: "dsse", spec });
  const time = Math.ceil(Date.now() / 1000);
  const entry = { body: encode(body), integratedTime: time, logID: encode(logId, "hex"), logIndex: 0 };
  const rootHash = hash([0], body);
  const note = `127.0.0.1\n1\n${encode(rootHash)}\n`;
  const noteSignature = Buffer.concat([logId.subarray(0, 4), sign("sha256", Buffer.from(note), key)]);
  const checkpoint = `${note}\n— 127.0.0.1 ${encode(noteSignature)}\n`;
  const verification = {
    signedEntryTimestamp: encode(sign("sha256", Buffer.from(JSON.stringify(entry)), key)),
    inclusionProof: { logIndex: 0, treeSize: 1, rootHash: encode(rootHash, "hex"), hashes: [], checkpoint },
  };
  return { uuid: { ...entry, verification } };
}

export function startSigstore() {
  const [authority, log] = [certificateAuthority(), generateKeyPairSync("ec", { namedCurve: "P-256" })];
  const logKey = log.publicKey.export({ type: "spki", format: "der" });
  const url = serve(async (request) => {
    const { pathname } = new URL(request.url);
    if (pathname === "/token") return Response.json({ value: TOKEN });
    const { credentials, publicKeyRequest, spec } = await request.json();
    if (pathname === "/api/v1/log/entries") {
      return Response.json(logEntry(JSON.parse(spec.proposedContent.envelope), log.privateKey, hash(logKey)));
    }
    if (credentials?.oidcIdentityToken !== TOKEN) return Response.json({ message: "refused" }, { status: 400 });
    const certificates = [authority.issue(publicKeyRequest.publicKey.content), authority.root];
    return Response.json({ signedCertificateEmbeddedSct: { chain: { certificates } } });
  });

  const validFor = { start: "2020-01-01T00:00:00Z" };
  const publicKey = { rawBytes: encode(logKey), keyDetails: "PKIX_ECDSA_P256_SHA_256", validFor };
  const certificates = [{ rawBytes: encode(new X509Certificate(authority.root).raw) }];
  const trustedRoot = join(scratchFolder(), "trusted_root.json");
  const tlogs = [{ baseUrl: url, publicKey, logId: { keyId: encode(hash(logKey)) } }];
  writeFileSync(
    trustedRoot,
    JSON.stringify({ tlogs, certificateAuthorities: [{ certChain: { certificates }, validFor }] }),
  );
  return { url, trustedRoot };
}
