import { join } from "node:path";
import type { Embedded } from "../../src/core/embedded";
import { HOST, nativeAddons, type Target } from "./native";

export interface CompileOptions {
  outfile: string;
  target?: Target;
  embedded?: Embedded;
}

export async function compile({ outfile, target = HOST, embedded = {} }: CompileOptions): Promise<void> {
  await Bun.build({
    entrypoints: [join(import.meta.dir, "../../src/main.ts")],
    // Without the two autoload switches, a checked repository's bunfig.toml and .env would run inside us.
    compile: { outfile, autoloadBunfig: false, autoloadDotenv: false },
    format: "esm",
    bytecode: true,
    splitting: true,
    minify: true,
    define: { SHIPMOOR_EMBEDDED: JSON.stringify(embedded) },
    plugins: [nativeAddons(target)],
  });
}
