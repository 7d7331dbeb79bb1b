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
const UNUSED = `alloc-unsafe brotli bun-info bun-jsc bundler color cookie cron csrf dialogs diff execve ffi fs-router
  http2 http3 image inspector interpreter ipc json5 macros markdown mmap module-graph node-vm open-in-editor password
  plugin process-report profiler redis reload s3 secrets serialize shadow-realm shell source-maps sql temporal terminal
  test udp url-pattern webassembly websocket webview worker`.split(/\s+/);

const MACHINE_CODE = {
  aot: true,
  functionSource: false,
  // With no interpreter, a library that would generate code has to be told, so that it takes its other way.
  disallowCodeGenerationFromStrings: "strict",
  trim: { remove: UNUSED, locales: ["en"] },
};

export async function compile({
  outfile,
  target = targetNamed(),
  embedded = {},
  quick,
}: CompileOptions): Promise<void> {
  const isHost = target === HOST_TARGET;
  const packages = isHost ? ROOT : installPackagesFor(target);
  // Bun makes machine code only for the platform that it runs on.
  const asMachineCode = isHost && !quick;
  await Bun.build({
    entrypoints: [join(ROOT, "src/main.ts")],
    compile: {
      outfile,
      // Without these two, a checked repository's bunfig.toml and .env would run inside us.
      autoloadBunfig: false,
      autoloadDotenv: false,
      ...(asMachineCode ? MACHINE_CODE : { trim: !quick }),
      ...(!isHost && runtimeOf(target, packages)),
    },
    format: "esm",
    bytecode: !asMachineCode,
    splitting: true,
    minify: true,
    // An optional part of the signing library's HTTP client, for character sets that JSON never uses.
    external: ["iconv-lite"],
    define: { SHIPMOOR_EMBEDDED: JSON.stringify(embedded) },
    plugins: [nativeAddons(target, packages)],
  });
}

/** Another platform's Bun, as the lock file pins it. Left to itself, Bun would download one unchecked. */
function runtimeOf(target: Target, packages: string): Bun.CompileBuildOptions {
  const { bun } = TARGETS[target];
  return { target: bun, executablePath: join(packages, "node_modules/@oven", bun, "bin/bun") };
}
