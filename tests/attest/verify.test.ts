import { expect, test } from "bun:test";
import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { lazy } from "../../src/core/memo";
import { readyRepo, WORK } from "../support/ready";
import { exec, makeRepo, scratchFolder } from "../support/repo";
import { describeWith } from "../support/toolchains";

const VSA = ".shipmoor/claim-check.vsa.json";
const BUNDLE = ".shipmoor/claim-check.vsa.sigstore.json";
const EVIDENCE = ".shipmoor/claim-check.test-evidence.json";
const OWN_KEY = join(process.env.SHIPMOOR_HOME, "keys/signing.pub");
const JUNIT = '<testsuite name="s"><testcase name="t"/></testsuite>\n';

const original = lazy(() => {
  const repo = readyRepo({ "golden.xml": JUNIT });
  expect(repo.run(["claim-check"]).code).toBe(0);
  return repo;
});

/** A copy of a repository that has passed, with its statements. */
function checked() {
  const repo = makeRepo();
  repo.sh(`rm -rf .git; cp -R ${original().root}/. .`);
  return repo;
}

/** The names of the checks that failed. */
function failures(repo, args = [VSA], options = {}) {
  const { code, json } = repo.run(["verify", "--json", ...args], options);
  const failed = json().checks.flatMap(({ name, status }) => (status === "failed" ? name : []));
  expect([code, json().verified]).toEqual(failed.length > 0 ? [1, false] : [0, true]);
  return failed;
}

function keyPair(algorithm) {
  const cwd = scratchFolder();
  exec(["sh", "-ec", `openssl genpkey ${algorithm} -out k.pem; openssl pkey -in k.pem -pubout -out k.pub`], { cwd });
  return { env: { SHIPMOOR_SIGNING_KEY: join(cwd, "k.pem") }, publicKey: join(cwd, "k.pub") };
}
const P256 = "-algorithm EC -pkeyopt ec_paramgen_curve:P-256";

/** Its statement says WARNED, and is quick to make. */
const attest = (repo, options = {}) => repo.run(["test-evidence", "--attest-out", "e.json"], options);

describeWith("python3 --version && openssl version", "statements", () => {
  test.each([
    ["nothing has happened", "true"],
    ["the work is committed", "git add -A; git commit -qm work"],
    ["reports are written", "cp golden.xml junit.xml; echo '{}' >scan.sarif"],
    ["reports are committed with the work", "cp golden.xml junit.xml; git add -A; git commit -qm work"],
    ["the set gains a comment", "echo '# why' >>.shipmoor/acceptance.yaml"],
  ])("both verify when %s", (_, line) => {
    const repo = checked();
    repo.sh(line);
    expect([failures(repo), failures(repo, [EVIDENCE])]).toEqual([[], []]);
  });

  test.each([
    ["a file is edited", "echo '# x' >>rates.py", "subject"],
    ["an edit is committed", "echo '# x' >>rates.py; git add -A; git commit -qm x", "subject"],
    ["a file is added", "echo '{\"a\": 1}' >settings.json", "subject"],
    ["a file is deleted", "rm test_minimum.py", "subject"],
    ["a file becomes executable", "chmod +x rates.py", "subject"],
    ["a tracked file that looks like a report is edited", "echo '<!-- -->' >>golden.xml", "subject"],
    ["the disclosures differ", "echo 'test_a.py # gone' >.shipmoor/test-removals", "subject"],
    ["a criterion is added", "echo '  - Heavy parcels cost more' >>.shipmoor/acceptance.yaml", "acceptance"],
    ["the set is deleted", "rm .shipmoor/acceptance.yaml", "acceptance"],
    ["the statement gains a blank line", `echo >>${VSA}`, "signature"],
    ["the bundle is gone", `rm ${BUNDLE}`, "signature"],
    ["the bundle is not JSON", `echo no >${BUNDLE}`, "signature"],
    ["the bundle is another statement's", `cp .shipmoor/*evidence.sigstore.json ${BUNDLE}`, "signature"],
  ])("the summary fails when %s", (_, line, check) => {
    const repo = checked();
    repo.sh(line);
    expect(failures(repo)).toEqual([check]);
  });

  test("a payload that is rewritten to match an edited statement fails", () => {
    const repo = checked();
    const [edited, bundle] = [`${repo.read(VSA)} `, JSON.parse(repo.read(BUNDLE))];
    bundle.dsseEnvelope.payload = btoa(edited);
    expect(failures(repo.write({ [VSA]: edited, [BUNDLE]: JSON.stringify(bundle) }))).toEqual(["signature"]);
  });

  test("output inside the repository, under any name, is no part of the subject", () => {
    const repo = readyRepo();
    const outputs = "--vsa-out data/proof --trace-out trace.txt --output report.txt --markdown-summary summary.md";
    const check = () => expect(repo.run(["claim-check", "--from", "main", ...outputs.split(" ")]).code).toBe(0);
    repo.sh("git switch -qc work");
    check();
    repo.run(["scan", "--json", "--output", "scan.json", "--markdown-summary", "scan.md"]);
    expect([failures(repo, ["data/proof"]), failures(repo, [EVIDENCE])]).toEqual([[], []]);
    repo.commit();
    expect(failures(repo, ["data/proof"])).toEqual([]);
    check();
    expect(failures(repo, ["data/proof"])).toEqual([]);
  });

  test.each([
    ["--vsa-out .git", 3],
    ["--trace-out rates.py/trace", 3],
    ["--vsa-out a.json --output ./a.json", 2],
  ])("%s is refused before the work", (flags, exit) => {
    const repo = checked();
    expect(repo.run(["claim-check", ...flags.split(" ")]).code).toBe(exit);
    expect(existsSync(join(repo.root, EVIDENCE))).toBe(false);
  });

  test("a statement about a commit verifies in a checkout of it", () => {
    const repo = readyRepo({ "golden.xml": JUNIT });
    repo.commit();
    repo.run(["claim-check", "--diff", "HEAD~1..HEAD"]);
    expect(failures(repo)).toEqual([]);
  });

  test("a pass names its base, and the target that narrowed it", () => {
    const repo = readyRepo();
    repo.run(["claim-check", "rates.py"]);
    const base = repo.sh("git rev-parse --short=7 HEAD");
    expect(repo.run(["verify", VSA]).stdout).toContain(`for the change since ${base} in rates.py\n`);
  });

  test("a signed failure is not verified", () => {
    const repo = readyRepo().write({ "rates.py": WORK["rates.py"].replace("4", "5") });
    expect([repo.run(["claim-check"]).code, failures(repo)]).toEqual([1, ["result"]]);
  });

  test("the same inputs give the same statement, apart from its time", () => {
    const repo = checked();
    repo.run(["claim-check"]);
    const timeless = (one) => one.read(VSA).replace(/"timeVerified": ".*"/, "");
    expect(timeless(repo)).toBe(timeless(original()));
  });

  test("they have the fields that in-toto and SLSA require, and one subject", () => {
    const [vsa, evidence] = [VSA, EVIDENCE].map((path) => JSON.parse(original().read(path)));
    const uri = expect.stringMatching(/^[a-z]+:\S+$/);
    const digest = { sha256: expect.stringMatching(/^[0-9a-f]{64}$/) };
    expect(evidence.subject).toEqual(vsa.subject);
    expect(Object.keys(vsa)).toEqual(["_type", "subject", "predicateType", "predicate"]);
    expect(evidence.predicate).toMatchObject({ result: "PASSED", configuration: [{ digest }] });
    expect(vsa).toMatchObject({
      _type: "https://in-toto.io/Statement/v1",
      subject: [{ digest }],
      predicate: {
        verifier: { id: uri },
        timeVerified: expect.stringMatching(/Z$/),
        resourceUri: uri,
        policy: { uri, digest },
        inputAttestations: [{ digest: { sha256: Bun.SHA256.hash(original().read(EVIDENCE), "hex") } }],
        verificationResult: "PASSED",
        verifiedLevels: [expect.stringMatching(/^SHIPMOOR_READY/)],
      },
    });
  });

  test.each([P256, "-algorithm ed25519", "-algorithm RSA"])("a key of %s is trusted only by name", (algorithm) => {
    const [repo, { env, publicKey }] = [checked(), keyPair(algorithm)];
    attest(repo, { env });
    expect(failures(repo, ["e.json"])).toEqual(["signature"]);
    expect(failures(repo, ["e.json", "--key", publicKey])).toEqual(["result"]);
    expect(failures(repo, [VSA, "--key", publicKey])).toEqual(["signature"]);
  });

  test("the user's key is private, and verify makes none", () => {
    const [repo, home] = [checked(), scratchFolder()];
    expect(statSync(OWN_KEY.replace(".pub", ".key")).mode & 0o777).toBe(0o600);
    expect(failures(repo, [VSA], { env: { SHIPMOOR_HOME: home } })).toEqual(["signature"]);
    expect(existsSync(join(home, "keys"))).toBe(false);
  });

  test("a home inside the repository keeps its key and cache out of git and the subject", () => {
    const repo = readyRepo();
    const env = { SHIPMOOR_HOME: join(repo.root, ".home") };
    repo.run(["claim-check"], { env });
    expect(repo.sh("git status --porcelain")).not.toContain(".home");
    expect(failures(repo, [VSA], { env })).toEqual([]);
  });

  test("where no key can be stored, the statement is unsigned and the old bundle goes", () => {
    const repo = checked();
    attest(repo);
    const { code, stderr } = attest(repo, { env: { SHIPMOOR_HOME: "/dev/null/home" } });
    expect([code, stderr]).toEqual([0, expect.stringContaining("unsigned")]);
    expect(repo.sh("ls e.*")).toBe("e.json");
  });

  test("a wrong SHIPMOOR_SIGNING_KEY is refused, and a key put there is not printed", () => {
    const { env, publicKey } = keyPair(P256);
    const pem = readFileSync(env.SHIPMOOR_SIGNING_KEY, "utf8");
    const repo = checked();
    for (const value of [publicKey, "missing.pem", pem, btoa(pem)]) {
      const { code, stderr } = attest(repo, { env: { SHIPMOOR_SIGNING_KEY: value } });
      expect([code, stderr.includes(pem.split("\n")[1]), stderr.includes(btoa(pem))]).toEqual([2, false, false]);
    }
  });
});

describeWith("cosign version && python3 --version", "cosign", () => {
  test.each([VSA, EVIDENCE])("accepts the bundle of %s offline, and rejects an altered one", (path) => {
    const { predicateType, subject } = JSON.parse(original().read(path));
    const verify = (bundle) => {
      const cwd = scratchFolder();
      writeFileSync(join(cwd, "b.json"), JSON.stringify(bundle));
      const flags = `--key ${OWN_KEY} --bundle b.json --insecure-ignore-tlog --type ${predicateType}`;
      const digest = `--digest ${subject[0].digest.sha256} --digestAlg sha256`;
      return exec(["cosign", "verify-blob-attestation", ...`${flags} ${digest}`.split(" ")], { cwd });
    };
    const bundle = JSON.parse(original().read(path.replace(".json", ".sigstore.json")));
    expect(verify(bundle)).toMatchObject({ code: 0 });
    bundle.dsseEnvelope.payload = btoa(original().read(path).replace("PASSED", "FAILED"));
    expect(verify(bundle).code).not.toBe(0);
  });
});
