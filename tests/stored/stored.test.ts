// What each release wrote, frozen, must open in this one. The samples hold no private key.

import { Database } from "bun:sqlite";
import { describe, expect, test } from "bun:test";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { readCredentials } from "../../src/licensing/credentials";
import { KeySet, verifyLicense } from "../../src/licensing/license";
import { openStore } from "../../src/licensing/service/database";
import { redeem } from "../../src/licensing/service/grants";
import { addKey, useKey } from "../../src/licensing/service/keys";
import { usageOf } from "../../src/licensing/service/meter";
import { newKey } from "../support/releases";
import { makeRepo } from "../support/repo";
import { describeWith } from "../support/toolchains";

function credentialsIn(home) {
  const usual = process.env.SHIPMOOR_HOME;
  process.env.SHIPMOOR_HOME = home;
  try {
    return readCredentials();
  } finally {
    process.env.SHIPMOOR_HOME = usual;
  }
}

for (const sample of readdirSync(import.meta.dir).filter((name) => name.endsWith(".json"))) {
  const { project, home, agents, service } = await Bun.file(join(import.meta.dir, sample)).json();
  const checked = () => {
    const repo = makeRepo(project.base, project.work);
    repo.sh("git add -A");
    return repo;
  };

  describeWith("python3 --version", sample, () => {
    test("its config, set, pin and removals give the same verdict", () => {
      const claim = checked().run(["claim-check", "--floor-only", "--intent-ticket", "ticket.md", "--json"]).json();
      expect(claim).toMatchObject({ verdict: "READY_WITH_GAPS", acceptance: { pinned: true } });
      expect(JSON.stringify(claim.gaps)).toContain("test_nothing_is_free");
    });
  });

  describe(sample, () => {
    test.each(["vsa", "test-evidence"])("its %s statement verifies with its public key", (name) => {
      const env = { SHIPMOOR_HOME: makeRepo(home).root };
      const { stdout } = checked().run(["verify", `.shipmoor/claim-check.${name}.json`], { env });
      expect(stdout).toStartWith("VERIFIED");
    });

    test("a private key of its form, in its place, still signs", () => {
      const [key, repo] = [newKey().export({ type: "pkcs8", format: "pem" }), makeRepo()];
      const env = { SHIPMOOR_HOME: makeRepo({ "keys/signing.key": key }).root };
      repo.run(["test-evidence", "--attest-out", "out.json"], { env });
      const { checks } = repo
        .run(["verify", "out.json", "--json", "--key", `${env.SHIPMOOR_HOME}/keys/signing.key`])
        .json();
      expect(checks[0]).toMatchObject({ name: "signature", status: "passed" });
    });

    test("its hooks and skills come out without a trace", () => {
      const repo = makeRepo(agents.original, agents.installed);
      for (const installer of ["harness", "skills"]) repo.run([installer, "uninstall", "all"]);
      expect(repo.sh("git status --porcelain")).toBe("");
    });

    test("its service database, key set and sign-in still work", async () => {
      const dir = makeRepo(home);
      new Database(join(dir.root, "service.db")).run(service.sql.join("\n"));
      expect(dir.run(["service", "account", "list", "--dir", "."]).stdout).toMatch(/dev@example.com +free +active/);

      const { license, refresh_token } = credentialsIn(dir.root);
      const { sub, plan } = await verifyLicense(license, KeySet.parse(JSON.parse(service.keyset)).keys, service.time);
      const store = { ...openStore(dir.root), now: () => service.time };
      useKey(store, addKey(store));
      expect(usageOf(store, { email: sub, plan }).used).toBe(1);
      expect(await redeem(store, refresh_token)).toHaveProperty("access_token");
    });
  });
}
