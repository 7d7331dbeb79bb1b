// Writes the table of Node's built-in modules and their names, as the union over the versions given:
//
//   for v in 18 20 22 24 25 26; do micromamba create -y -p /tmp/node$v -c conda-forge nodejs=$v; done
//   bun scripts/tables/node.ts /tmp/node*/bin/node

import { join } from "node:path";

const TABLE = join(import.meta.dir, "../../src/languages/javascript/tables/node.json");

/** Older versions leave the modules that need the `node:` prefix, or a flag, out of their own list. */
const LIST_NAMES = `
  const { builtinModules } = require("node:module");
  const table = {};
  for (const name of [...builtinModules, "node:test", "node:test/reporters", "node:sea", "node:sqlite"]) {
    try {
      const names = [];
      let holder = require(name);
      for (; holder && holder !== Object.prototype; holder = Object.getPrototypeOf(holder)) {
        names.push(...Object.getOwnPropertyNames(holder));
      }
      table[name] = names;
    } catch {}
  }
  require("node:fs").writeFileSync(1, JSON.stringify({ version: process.version, table }));`;

interface Listing {
  version: string;
  table: Record<string, string[]>;
}

async function listingOf(runtime: string): Promise<Listing> {
  const help = await Bun.$`${runtime} --help`.text();
  const flags = help.match(/--experimental-(sqlite|quic|ffi|stream-iter|vfs|vm-modules|test-module-mocks)\b/g) ?? [];
  const output = Bun.file(`${TABLE}.part`);
  await Bun.$`${runtime} ${flags} -e ${LIST_NAMES} > ${output}`.quiet();
  const listing = await output.json();
  await output.delete();
  return listing;
}

const listings: Listing[] = [];
for (const node of process.argv.slice(2)) listings.push(await listingOf(node));
const bun = await listingOf(process.execPath);

const modules: Record<string, string> = {};
const addedByBun: Record<string, string> = {};
for (const module of new Set(listings.flatMap(({ table }) => Object.keys(table)).sort())) {
  const names = new Set(listings.flatMap(({ table }) => table[module] ?? []).sort());
  modules[module] = [...names].join(" ");
  const added = (bun.table[module] ?? []).filter((name) => !names.has(name));
  if (added.length > 0) addedByBun[module] = added.sort().join(" ");
}
const from = listings.map(({ version }) => version);
await Bun.write(TABLE, `${JSON.stringify({ from, modules, addedByBun }, null, 1)}\n`);
