import { describe, expect, test } from "bun:test";
import {
  appendFileSync,
  cpSync,
  existsSync,
  linkSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ROOT } from "../../scripts/build/targets";
import { lazy } from "../../src/core/memo";
import { VERSION } from "../../src/core/version";
import { archiveName, HOST_TARGET } from "../../src/setup/release";
import { readyRepo } from "../support/ready";
import { newKey, publishScript, releaseHost } from "../support/releases";
import { BINARY, exec, scratchFolder } from "../support/repo";
import { execServing } from "../support/serving";
import { describeWith } from "../support/toolchains";

const KEY = newKey();
const NEXT = "99.0.0";

/** A real release of this source, for this machine. */
const built = lazy(() => {
  const [host, cwd] = [releaseHost(), scratchFolder()];
  writeFileSync(join(cwd, "key.pem"), KEY.export({ type: "pkcs8", format: "pem" }));
  const flags = `--release ${host.folder} --release-url ${host.url} --signing-key key.pem --target ${HOST_TARGET}`;
  expect(exec([process.execPath, join(ROOT, "build.ts"), "--quick", ...flags.split(" ")], { cwd })).toMatchObject({
    code: 0,
  });
  const archive = join(host.folder, `download/v${VERSION}`, archiveName(VERSION, HOST_TARGET));
  exec(["tar", "-xzf", archive], { cwd });
  return { ...host, binary: join(cwd, "shipmoor") };
});

const archiveIn = ({ folder }) => join(folder, `download/v${NEXT}`, archiveName(NEXT, HOST_TARGET));
const latestIn = ({ folder }, name) => join(folder, "latest/download", name);

/** Ways in which a published release may be wrong, and what the user is told. */
const FAULTS = [
  ["an altered archive", (host) => appendFileSync(archiveIn(host), "x"), "does not match its checksum"],
  ["a cut archive", (host) => truncateSync(archiveIn(host), 60), "does not match its checksum"],
  ["a missing archive", (host) => rmSync(archiveIn(host)), "cannot download"],
  ["altered checksums", (host) => appendFileSync(latestIn(host, "checksums.txt"), "\n"), "is not signed"],
  ["an empty signature", (host) => truncateSync(latestIn(host, "checksums.txt.sig")), "is not signed"],
  ["a wrong key", (host) => publishScript(host, NEXT, newKey()), "is not signed"],
  ["a binary that does not run", (host) => publishScript(host, NEXT, KEY, "exit 1"), "does not run here"],
  [
    "an old release under a new version's name",
    async (host) => {
      await publishScript(host, "0.0.1", KEY);
      cpSync(join(host.folder, "download/v0.0.1"), join(host.folder, `download/v${NEXT}`), { recursive: true });
      return { SHIPMOOR_VERSION: NEXT };
    },
    "has no build",
  ],
];

async function nextRelease() {
  const host = releaseHost();
  await publishScript(host, NEXT, KEY);
  return { ...host, installer: readFileSync(latestIn(host, "install.sh"), "utf8") };
}

const versionIn = (folder) => exec([join(folder, "shipmoor"), "--version"], { cwd: folder }).stdout.trim();

describeWith("curl --version && openssl version", "install.sh", () => {
  function oldInstall() {
    const folder = join(scratchFolder(), "my tools");
    mkdirSync(folder);
    writeFileSync(join(folder, "shipmoor"), "#!/bin/sh\necho old\n", { mode: 0o755 });
    return folder;
  }
  const pipe = (script, folder, env = {}) =>
    execServing(["sh", "-c", 'printf %s "$0" | sh', script], {
      cwd: ROOT,
      env: { ...process.env, SHIPMOOR_INSTALL_DIR: folder, ...env },
    });

  test("takes the newest version, or the one that is named", async () => {
    const [host, folder] = [await nextRelease(), oldInstall()];
    await publishScript(host, "100.0.0-rc.1", KEY);
    await publishScript(host, "98.0.1", KEY);
    await pipe(host.installer, folder);
    expect(versionIn(folder)).toBe(`shipmoor ${NEXT}`);
    await pipe(host.installer, folder, { SHIPMOOR_VERSION: "v100.0.0-rc.1" });
    expect([versionIn(folder), readdirSync(folder)]).toEqual(["shipmoor 100.0.0-rc.1", ["shipmoor"]]);
  });

  test.each(FAULTS)("%s leaves the old install working", async (_, spoil, message) => {
    const [host, folder] = [await nextRelease(), oldInstall()];
    const { code, stderr } = await pipe(host.installer, folder, await spoil(host));
    expect([code, stderr]).toEqual([1, expect.stringContaining(message)]);
    expect([versionIn(folder), readdirSync(folder)]).toEqual(["old", ["shipmoor"]]);
  });

  test("clears away what a killed installer left", async () => {
    const [host, folder] = [await nextRelease(), oldInstall()];
    await publishScript(host, "99.0.1", KEY, "kill -9 $INSTALLER");
    await pipe(`export INSTALLER=$$\n${host.installer}`, folder, { SHIPMOOR_VERSION: "99.0.1" });
    expect([versionIn(folder), readdirSync(folder).length]).toEqual(["old", 2]);
    await pipe(host.installer, folder, { SHIPMOOR_VERSION: NEXT });
    expect([versionIn(folder), readdirSync(folder)]).toEqual([`shipmoor ${NEXT}`, ["shipmoor"]]);
  });

  test("cut short at any line, it does nothing", async () => {
    const [{ installer }, folder] = [await nextRelease(), join(scratchFolder(), "unmade")];
    const lines = installer.trimEnd().split("\n");
    for (let count = 1; count < lines.length; count++) await pipe(lines.slice(0, count).join("\n"), folder);
    expect(existsSync(folder)).toBe(false);
  });

  test("the checkout's copy, piped, neither builds nor installs what it cannot verify", async () => {
    const [{ url }, script] = [await nextRelease(), readFileSync(join(ROOT, "install.sh"), "utf8")];
    for (const env of [{}, { SHIPMOOR_INSTALL_URL: url }]) {
      expect((await pipe(script, oldInstall(), env)).stderr).toContain("has no key");
    }
  });

  test("`curl | sh`, without root, Node or Bun, installs a binary that proves a claim", async () => {
    // The tests' own scratch folder is closed to other users.
    const home = mkdtempSync(join(tmpdir(), "shipmoor-user-"));
    try {
      mkdirSync(join(home, "tools"));
      for (const name of "sh curl openssl tar gzip git python3 uname mktemp mkdir chmod mv rm dirname".split(" ")) {
        symlinkSync(Bun.which(name, { PATH: `/usr/bin:/bin:${process.env.PATH}` }), join(home, "tools", name));
      }
      cpSync(readyRepo().root, join(home, "repo"), { recursive: true });
      const user = process.getuid() === 0 ? { uid: 65534, gid: 65534 } : {};
      if (user.uid) exec(["chown", "-hR", `${user.uid}:${user.gid}`, home], { cwd: home });
      const line = `curl -fsSL ${built().url}/latest/download/install.sh | sh
        shipmoor claim-check && shipmoor verify .shipmoor/claim-check.vsa.json`;
      const env = { HOME: home, PATH: `${home}/.shipmoor/bin:${home}/tools` };
      const { code, stdout, stderr } = await execServing(["/bin/sh", "-c", line], {
        cwd: join(home, "repo"),
        env,
        ...user,
      });
      expect([code, stderr]).toEqual([0, ""]);
      expect(stdout).toMatch(/^Installed shipmoor .*^READY.*^VERIFIED/ms);
    } finally {
      rmSync(home, { recursive: true });
    }
  });
});

describe("upgrade", () => {
  function installed() {
    const folder = scratchFolder();
    linkSync(built().binary, join(folder, "shipmoor"));
    const upgrade = ({ url }, args = [], env = {}) =>
      execServing([join(folder, "shipmoor"), "upgrade", ...args], {
        cwd: folder,
        env: { ...process.env, SHIPMOOR_INSTALL_URL: url, ...env },
      });
    return { folder, upgrade };
  }

  test("--check only tells, and then the binary is replaced", async () => {
    const [host, { folder, upgrade }] = [await nextRelease(), installed()];
    expect((await upgrade(host, ["--check"])).stdout).toContain(`${NEXT} is available`);
    expect(versionIn(folder)).toBe(`shipmoor ${VERSION}`);
    expect(await upgrade(host)).toMatchObject({ code: 0 });
    expect([versionIn(folder), readdirSync(folder)]).toEqual([`shipmoor ${NEXT}`, ["shipmoor"]]);
  });

  test("it clears away what a killed upgrade left", async () => {
    const [host, { folder, upgrade }] = [await nextRelease(), installed()];
    await publishScript(host, "99.0.1", KEY, "kill -9 $PPID");
    await upgrade(host);
    expect([versionIn(folder), readdirSync(folder).length]).toEqual([`shipmoor ${VERSION}`, 2]);
    await upgrade(host, [NEXT]);
    expect([versionIn(folder), readdirSync(folder)]).toEqual([`shipmoor ${NEXT}`, ["shipmoor"]]);
  });

  test("it asks the host that the build names", async () => {
    expect((await installed().upgrade({ url: "" })).stdout).toContain("is up to date");
  });

  test("it goes back a version only when told to", async () => {
    const [host, { folder, upgrade }] = [releaseHost(), installed()];
    await publishScript(host, "0.0.1", KEY);
    expect((await upgrade(host)).stdout).toContain("is up to date");
    await upgrade(host, ["0.0.1"]);
    expect(versionIn(folder)).toBe("shipmoor 0.0.1");
  });

  test.each(FAULTS)("%s leaves the old install working", async (_, spoil, message) => {
    const [host, { folder, upgrade }] = [await nextRelease(), installed()];
    const { code, stderr } = await upgrade(host, [], await spoil(host));
    expect([code, stderr]).toEqual([3, expect.stringContaining(message)]);
    expect([versionIn(folder), readdirSync(folder)]).toEqual([`shipmoor ${VERSION}`, ["shipmoor"]]);
  });

  test("a build without release keys trusts no release", async () => {
    const env = { ...process.env, SHIPMOOR_INSTALL_URL: (await nextRelease()).url };
    const { code, stderr } = await execServing([BINARY, "upgrade", "--check"], { env });
    expect([code, stderr]).toEqual([2, expect.stringContaining("has no key")]);
  });
});
