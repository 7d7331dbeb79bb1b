import { afterAll } from "bun:test";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const scratch = realpathSync(mkdtempSync(join(tmpdir(), "shipmoor-tests-")));
afterAll(() => rmSync(scratch, { recursive: true, force: true }), 300_000);

// Nothing of the machine's own CI, git or agent set-up may reach the code under test.
for (const name of Object.keys(process.env)) {
  if (/^(CI$|CI_|GIT_|GITHUB_|GITLAB_|SHIPMOOR_|CLAUDE|VIRTUAL_ENV$)/.test(name)) delete process.env[name];
}
Object.assign(process.env, {
  TEST_SCRATCH: scratch,
  SHIPMOOR_HOME: join(scratch, "home"),
  GIT_CONFIG_GLOBAL: "/dev/null",
  GIT_AUTHOR_NAME: "Test",
  GIT_AUTHOR_EMAIL: "test@example.com",
  GIT_COMMITTER_NAME: "Test",
  GIT_COMMITTER_EMAIL: "test@example.com",
});
