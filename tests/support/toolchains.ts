import { describe } from "bun:test";

/** `describe`, skipped aloud when a shell probe fails. With REQUIRE_TOOLCHAINS set, as in CI, that is an error. */
export function describeWith(probe, title, body) {
  if (Bun.spawnSync(["sh", "-c", probe], { env: process.env }).exitCode === 0) return describe(title, body);
  const reason = `"${title}" needs a toolchain that is missing: \`${probe}\` failed`;
  if (process.env.REQUIRE_TOOLCHAINS) throw new Error(reason);
  console.warn(`Skipping: ${reason}`);
  return describe.skip(title, body);
}

export const PYTEST = "python3 -m pytest --version";
export const DJANGO = "python3 -m django --version";
export const GO = "go version";
export const CARGO = "cargo --version";
export const MAVEN = "mvn --version";
export const NEXTEST = "cargo nextest --version";
export const GRADLE = "command -v gradle";
export const CHROMIUM = "command -v chromium";
