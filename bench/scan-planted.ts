// Plants phantom imports and symbols in the real files of throwaway clones, and counts how many the built binary blocks.

import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { parseArgs } from "node:util";
import { openChange } from "../src/change/change";
import { locate } from "../src/change/git";
import { reaches } from "../src/core/finding";
import type { Facts } from "../src/languages/facts";
import { projectOf } from "../src/languages/project";
import { isSource } from "../src/scan/file";
import { roleOf } from "../src/scan/role";
import { clonesIn, git, percent, runScan, sample, throwawayClone } from "./support";

const USAGE = "bun bench/scan-planted.ts CLONE_OR_FOLDER... [--files 40] [--seed 1]";
const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { files: { type: "string", default: "40" }, seed: { type: "string", default: "1" } },
});

const PACKAGES = ["retrywise", "fastvalidate", "cachekeeper", "schemaforge", "tokenbucketx"];
const NAMES = ["buildRetryPlan", "parseLooseDate", "mergeDeepSafe", "toSlugCase", "ensureTenant"];

/** What a plant is made from. `own` is a module of the project that the file already imports, if there is one. */
interface Site {
  own: string | undefined;
  name: string;
  pkg: string;
  builtin: string;
}

/** Code to add at the end of a file, and for Go the import that goes with it. */
type Plant = { code: string; goImport?: string };
type Kinds = Record<string, (site: Site) => Plant | string | undefined>;

const PYTHON: Kinds = {
  "local module": ({ own, name }) => own && `from ${own}${own.endsWith(".") ? "" : "_"}extras import ${name}`,
  "relative module": ({ name }) => `from .${name.toLowerCase()} import ${name}`,
  package: ({ pkg }) => `import ${pkg}`,
  "deferred package": ({ pkg, name }) => `def planted():\n    from ${pkg} import ${name}\n    return ${name}`,
  "project name": ({ own, name }) => own && `from ${own} import ${name}`,
  "standard name": ({ builtin, name }) => `from ${builtin} import ${name}`,
  "standard member": ({ builtin, name }) => `import ${builtin} as planted\nplanted.${name}()`,
};

const SCRIPT: Kinds = {
  "local module": ({ own, name }) => own && `import { ${name} } from "${own.replace(/(\.\w+)?$/, "-extras$1")}";`,
  "relative module": ({ name }) => `import { ${name} } from "./${name}.js";`,
  package: ({ pkg }) => `import planted from "${pkg}";`,
  "deferred package": ({ pkg }) => `const planted = () => import("@${pkg}/core");`,
  "project name": ({ own, name }) => own && `import { ${name} } from "${own}";`,
  "standard name": ({ builtin, name }) => `import { ${name} } from "node:${builtin}";`,
};

const goPlant = (goImport: string, name: string): Plant => ({ goImport, code: `var _ = planted.X${name}` });
const GO: Kinds = {
  "local module": ({ own, name }) => own && goPlant(`${own}/extras`, name),
  package: ({ pkg, name }) => goPlant(`github.com/${pkg}/${pkg}`, name),
  "standard module": ({ pkg, name }) => goPlant(`encoding/${pkg}`, name),
  "project name": ({ own, name }) => own && goPlant(own, name),
};

const kindsFor = ({ language }: Facts): Kinds => (language === "python" ? PYTHON : language === "go" ? GO : SCRIPT);

/** Judged by its spelling alone, so that the resolver under test has no say in what is planted. */
function ownImport({ imports, language, path }: Facts, goModule: string | undefined): string | undefined {
  const isOwn = (specifier: string): boolean => {
    if (language === "go") return goModule !== undefined && specifier.startsWith(goModule);
    if (language !== "python") return /^\.\.?\/(.*\/)?[\w-]+(\.[cm]?[jt]sx?)?$/.test(specifier);
    return specifier.startsWith(".") || new RegExp(`^(src/)?${specifier.split(".")[0]}/`).test(path);
  };
  return imports.find(({ specifier, context }) => context === "plain" && isOwn(specifier))?.specifier;
}

function write(file: string, { code, goImport }: Plant): void {
  const withImport = (source: string): string =>
    source.replace(/^package \w+.*/m, `$&\n\nimport planted "${goImport}"`);
  if (goImport) writeFileSync(file, withImport(readFileSync(file, "utf8")));
  appendFileSync(file, `\n\n${code}\n`);
}

async function plantIn(clone: string): Promise<{ planted: number; blocked: number }> {
  const root = throwawayClone(clone);
  const { head } = await openChange(await locate(root), { kind: "changed" });
  const goModule = /^module (\S+)/m.exec(head.text("go.mod") ?? "")?.[1];
  const paths = [...head.entries().keys()].filter((path) => isSource(path) && roleOf(path, head.has) !== "specimen");
  const files = sample(paths, Number(flags.files), flags.seed)
    .flatMap((path) => projectOf(head).facts(path) ?? [])
    .filter(({ syntaxError }) => !syntaxError);
  const totals = { planted: 0, blocked: 0 };
  console.log(`\n== ${basename(clone)}`);

  for (const kind of new Set(files.flatMap((facts) => Object.keys(kindsFor(facts))))) {
    const plants = files.flatMap((facts, at) => {
      const pick = (items: string[]): string => sample(items, 1, `${flags.seed}${kind}${facts.path}`)[0] as string;
      const builtin = pick(
        facts.language === "python" ? ["json", "re", "itertools", "shutil"] : ["fs", "path", "util"],
      );
      // Each file gets a name of its own, or one plant could supply what another lacks.
      const site = { own: ownImport(facts, goModule), name: pick(NAMES) + at, pkg: pick(PACKAGES), builtin };
      const plant = kindsFor(facts)[kind]?.(site);
      return plant ? { path: facts.path, ...(typeof plant === "string" ? { code: plant } : plant) } : [];
    });
    for (const plant of plants) write(join(root, plant.path), plant);
    const result = runScan(root, "--changed");
    git(root, "checkout", "--quiet", ".");
    if (typeof result === "string") throw new Error(result);

    const phantoms = Map.groupBy(
      result.findings.filter(({ rule_id }) => rule_id.includes(".phantom_")),
      ({ path }) => path,
    );
    const misses = plants.filter(({ path }) => !phantoms.get(path)?.some(({ severity }) => reaches(severity, "high")));
    console.log(`${kind}: ${plants.length - misses.length} of ${plants.length}`);
    for (const { path, code } of misses) {
      console.log(`  MISS (${phantoms.get(path)?.[0]?.severity ?? "silent"}) ${path}: ${JSON.stringify(code)}`);
    }
    totals.planted += plants.length;
    totals.blocked += plants.length - misses.length;
  }
  console.log(`${totals.blocked} of ${totals.planted} block (${percent(totals.blocked, totals.planted)})`);
  return totals;
}

let [planted, blocked] = [0, 0];
for (const clone of clonesIn(positionals, USAGE)) {
  const totals = await plantIn(clone);
  planted += totals.planted;
  blocked += totals.blocked;
}
console.log(`\nIn all: ${blocked} of ${planted} block (${percent(blocked, planted)})`);
