import { expect, test } from "bun:test";
import { lazy } from "../../src/core/memo";
import { readyRepo } from "../support/ready";
import { BINARY } from "../support/repo";
import { execServing } from "../support/serving";
import { describeWith } from "../support/toolchains";
import { IDENTITY, ISSUER, startSigstore } from "./sigstore-stand-in";

const sigstore = lazy(startSigstore);

/** Every address is the stand-in's, and no identity of the machine's own gets through. */
function keyless(repo, args, identity) {
  const inherited = Object.entries(process.env).filter(([name]) => !/^(ACTIONS_|SIGSTORE_)/.test(name));
  const services = { SHIPMOOR_FULCIO_URL: sigstore().url, SHIPMOOR_REKOR_URL: sigstore().url };
  const env = { ...Object.fromEntries(inherited), ...services, ...identity };
  return execServing([BINARY, ...args, "--keyless"], { cwd: repo.root, env });
}

describeWith("python3 --version && openssl x509 -help 2>&1 | grep -q force_pubkey", "--keyless", () => {
  test("signs with the job's identity, which verify trusts only as named", async () => {
    const repo = readyRepo();
    const job = { ACTIONS_ID_TOKEN_REQUEST_URL: `${sigstore().url}/token`, ACTIONS_ID_TOKEN_REQUEST_TOKEN: "job" };
    expect(await keyless(repo, ["claim-check", "--vsa-out", "v.json"], job)).toMatchObject({ code: 0 });
    const verify = (identity, issuer, root = sigstore().trustedRoot) =>
      repo.run(["verify", "v.json", "--identity", identity, "--issuer", issuer, "--trusted-root", root]);
    expect(verify(IDENTITY, ISSUER)).toMatchObject({ code: 0 });
    const refused = [
      repo.run(["verify", "v.json"]),
      verify(IDENTITY.slice(0, -1), ISSUER),
      verify(IDENTITY, "https://other.example"),
      verify(IDENTITY, ISSUER, startSigstore().trustedRoot),
    ];
    expect(refused.map(({ code }) => code)).toEqual([1, 1, 1, 1]);
  });

  test("with no identity, it refuses before any work", async () => {
    const { code, stderr } = await keyless(readyRepo(), ["claim-check"], {});
    expect([code, stderr]).toEqual([2, expect.stringContaining("no CI identity")]);
  });

  test.each([`e30.${btoa('{"sub":"other"}')}.c2ln`, "not-a-token"])(
    "a refused token leaves no bundle: %s",
    async (token) => {
      const [repo, args] = [readyRepo(), ["test-evidence", "--attest-out", "e.json"]];
      repo.run(args);
      const { code, stderr } = await keyless(repo, args, { SIGSTORE_ID_TOKEN: token });
      expect([code, repo.sh("ls e.*")]).toEqual([3, "e.json"]);
      expect(stderr).toStartWith("shipmoor: keyless signing failed");
      expect(stderr).not.toContain(token);
    },
  );
});
