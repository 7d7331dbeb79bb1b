import { ownPublicKeys, readPublicKey } from "../../attest/keys";
import type { Trust } from "../../attest/signature";
import { locateInGit } from "../../change/git";
import { verifyStatement } from "../../claim/verify";
import { anyFailed } from "../../core/check";
import { EXIT, usageError } from "../../core/errors";
import { type Args, defineCommand, type Values } from "../command";
import { sayChecks } from "../common/checks";
import { JSON_ARG } from "../flags/output";
import { sayJson } from "../print";

const TRUST_ARGS = {
  key: { type: "string", valueHint: "PUB", description: "Trust this public key, and not your own" },
  identity: { type: "string", valueHint: "URI", description: "Trust this keyless signer" },
  issuer: { type: "string", valueHint: "URL", description: "The OIDC issuer of that identity" },
  "trusted-root": { type: "string", valueHint: "PATH", description: "The Sigstore instance's trusted_root.json" },
} as const satisfies Args;

function trustOf({ key, identity, issuer, "trusted-root": trustedRootPath }: Values<typeof TRUST_ARGS>): Trust {
  if (!identity && !issuer && !trustedRootPath) {
    return key ? { keys: [readPublicKey(key)], whose: key } : { keys: ownPublicKeys(), whose: "your own key" };
  }
  if (!key && identity && issuer && trustedRootPath) return { identity: { name: identity, issuer, trustedRootPath } };
  throw usageError("--identity, --issuer and --trusted-root go together", "Give all three, or --key alone.");
}

export const command = defineCommand({
  args: {
    file: { type: "positional", required: true, description: "The statement, with its bundle beside it" },
    ...TRUST_ARGS,
    ...JSON_ARG,
  },
  async run(flags) {
    const path = flags.file.replace(/\.sigstore\.json$/, ".json");
    const trust = trustOf(flags);
    const checks = await verifyStatement(path, (await locateInGit(".")).repo, trust);
    const verified = !anyFailed(checks);
    if (flags.json) await sayJson({ schema_version: "shipmoor.verify.v1", verified, statement: path, checks });
    else sayChecks(`${verified ? "VERIFIED" : "NOT VERIFIED"}  ${path}`, checks);
    return verified ? EXIT.pass : EXIT.gate;
  },
});
