import { join } from "node:path";
import { HOST, nativeAddons, type Target } from "./native";

export interface CompileOptions {
  outfile: string;
  target?: Target;
}

export async function compile({ outfile, target = HOST }: CompileOptions): Promise<void> {
  await Bun.build({
    entrypoints: [join(import.meta.dir, "../../src/main.ts")],
    // Without the two autoload switches, a checked repository's bunfig.toml and .env would run inside us.
    compile: { outfile, autoloadBunfig: false, autoloadDotenv: false },
    format: "esm",
    bytecode: true,
    splitting: true,
    minify: true,
    plugins: [nativeAddons(target)],
  });
}
