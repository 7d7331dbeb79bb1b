// Writes the table of Go's standard library from the installed toolchain: `bun scripts/tables/go.ts`.
// Go only ever adds to its library, so the newest release covers the older ones.

import { join } from "node:path";
import { $ } from "bun";
import { folderOf } from "../../src/core/paths";
import { go } from "../../src/languages/go";

const [root = "", release = ""] = (await $`go env GOROOT GOVERSION`.text()).split("\n");
const PRIVATE = /^cmd\/|^builtin\/|(^|\/)(internal|vendor|testdata|_[^/]*)\/|_test\.go$/;
/** Its names differ by platform, and run to many thousands. */
const UNLISTED = "syscall";

// Every file is read, whatever its build tags, so that each platform's and experiment's names are in.
const names = new Map<string, Set<string>>();
for (const path of [...new Bun.Glob("*/**/*.go").scanSync(join(root, "src"))].sort()) {
  if (PRIVATE.test(path)) continue;
  const facts = go.facts(path, await Bun.file(join(root, "src", path)).text());
  if (facts.package === "main") continue;
  if (facts.syntaxError) console.warn(`${path}:${facts.syntaxError.line}: ${facts.syntaxError.message}`);
  for (const name of facts.exports.names) names.getOrInsert(folderOf(path), new Set()).add(name);
  names.getOrInsert(folderOf(path), new Set());
}

const packages = [...names].map(([path, own]) => [path, path === UNLISTED ? null : [...own].sort().join(" ")]);
const table = { minor: Number(release.split(".")[1]), packages: Object.fromEntries(packages) };
await Bun.write(
  join(import.meta.dir, "../../src/languages/go/tables/standard.json"),
  `${JSON.stringify(table, null, 1)}\n`,
);
