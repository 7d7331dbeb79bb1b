import { join } from "node:path";
import type { Embedded } from "../../src/core/embedded";
import { HOST_TARGET } from "../../src/setup/release";
import { nativeAddons } from "./native";
import { installPackagesFor, ROOT, TARGETS, type Target, targetNamed } from "./targets";

export interface CompileOptions {
  outfile: string;
  target?: Target;
  embedded?: Embedded;
  /** Builds in a second or two, a larger and slower binary. */
  quick?: boolean;
}

/**
 * The parts of Bun that are left out. It cannot work them out itself, since a native addon might call anything.
 * Calling one throws ERR_FEATURE_REMOVED, so take its name off this list before using it.
 */
const UNUSED = `bundler test inspector profiler image sql redis s3 html-rewriter ffi webassembly shell webview http3
  udp worker node-vm password temporal bun-jsc plugin fs-router terminal cron secrets markdown color csrf url-pattern`;

/** Machine code, which Bun can make only for the platform that it runs on. */
const AHEAD_OF_TIME = { aot: true, trim: { remove: UNUSED.split(/\s+/), locales: ["en"] } };

export async function compile({
  outfile,
  target = targetNamed(),
  embedded = {},
  quick = true,
}: CompileOptions): Promise<void> {
  const packages = target === HOST_TARGET ? ROOT : installPackagesFor(target);
  const isAheadOfTime = target === HOST_TARGET && !quick;
  await Bun.build({
    entrypoints: [join(ROOT, "src/main.ts")],
    compile: {
      outfile,
      // Without these two, a checked repository's bunfig.toml and .env would run inside us.
      autoloadBunfig: false,
      autoloadDotenv: false,
      ...(isAheadOfTime ? AHEAD_OF_TIME : { trim: !quick }),
      ...(target !== HOST_TARGET && runtimeOf(target, packages)),
    },
    format: "esm",
    bytecode: !isAheadOfTime,
    splitting: true,
    minify: true,
    define: { SHIPMOOR_EMBEDDED: JSON.stringify(embedded) },
    plugins: [nativeAddons(target, packages)],
  });
}

/** Another platform's Bun, as the lock file pins it. Left to itself, Bun would download one unchecked. */
function runtimeOf(target: Target, packages: string): Bun.CompileBuildOptions {
  const { bun } = TARGETS[target];
  return { target: bun, executablePath: join(packages, "node_modules/@oven", bun, "bin/bun") };
}
