import { copyFileSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { HOST_TARGET } from "../../src/setup/release";

export const ROOT = join(import.meta.dir, "../..");

/** What each supplier calls a target. */
export const TARGETS = {
  "linux-x64": { bun: "bun-linux-x64", addon: "linux-x64-gnu", grammar: "Linux-X64" },
  "linux-arm64": { bun: "bun-linux-aarch64", addon: "linux-arm64-gnu", grammar: "Linux-ARM64" },
  "darwin-x64": { bun: "bun-darwin-x64", addon: "darwin-x64", grammar: "macOS-X64" },
  "darwin-arm64": { bun: "bun-darwin-aarch64", addon: "darwin-arm64", grammar: "macOS-ARM64" },
} as const;

export type Target = keyof typeof TARGETS;

export function targetNamed(name = HOST_TARGET): Target {
  if (Object.hasOwn(TARGETS, name)) return name as Target;
  throw new Error(`cannot build for ${name}; the targets are ${Object.keys(TARGETS).join(", ")}`);
}

export function mustRun(argv: string[], cwd: string): Buffer {
  const { exitCode, stdout } = Bun.spawnSync(argv, { cwd, env: process.env, stderr: "inherit" });
  if (exitCode !== 0) throw new Error(`${argv.join(" ")} failed`);
  return stdout;
}

/** Installs the locked packages as another machine would get them, with its Bun and addons. Returns their folder. */
export function installPackagesFor(target: Target): string {
  const folder = join(ROOT, "node_modules/.cache/targets", target);
  mkdirSync(folder, { recursive: true });
  for (const name of ["package.json", "package-lock.json"]) copyFileSync(join(ROOT, name), join(folder, name));
  const [os, cpu] = target.split("-");
  const platform = [`--os=${os}`, `--cpu=${cpu}`, "--libc=glibc"];
  mustRun(
    ["npm", "ci", "--prefix=.", ...platform, "--omit=dev", "--ignore-scripts", "--no-audit", "--no-fund"],
    folder,
  );
  return folder;
}
