import { existsSync, realpathSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { hintOf, namedKey, ownKeyPath, readPrivateKey } from "../../attest/keys";
import { git } from "../../change/git";
import { type Check, failed, passed, warning } from "../../core/check";
import { messageOf } from "../../core/errors";
import { canWrite } from "../../core/files";
import { outputOf, run, which } from "../../core/process";
import { shellQuote } from "../../core/text";
import { VERSION } from "../../core/version";
import { HOST_TARGET } from "../release";

const OLDEST_GIT = "2.31.0";

export async function checkInstall(): Promise<Check> {
  const self = `shipmoor ${VERSION}`;
  const onPath = which("shipmoor");
  const fix = `Put this in your shell's profile: export PATH=${shellQuote(dirname(process.execPath))}:"$PATH"`;
  if (!onPath) return warning(`${self} is not on PATH, where hooks look for it`, fix);
  // npm's launcher is another file that leads to the same binary.
  if (realpathSync(onPath) !== process.execPath) {
    const other = outputOf(await run([onPath, "--version"], { cwd: "/", timeoutMs: 10_000 })).trim();
    if (other !== self) return warning(`this is ${self}, but PATH leads to another, at ${onPath}`, fix);
  }
  return passed(`${self} for ${HOST_TARGET}, at ${process.execPath}`);
}

export async function checkParsers(): Promise<Check> {
  try {
    (await import("../../languages/tree-sitter/grammar")).parseTree("python", "pass");
    await import("../../languages/javascript");
    return passed("the native parsers load");
  } catch (error) {
    return failed(
      `the native parsers do not load: ${messageOf(error)}`,
      "They are unpacked into TMPDIR and SHIPMOOR_HOME. Both must be writable, and not mounted noexec.",
    );
  }
}

export async function checkGit(): Promise<Check> {
  const version = /\d+\.\d+\.\d+/.exec((await git("/", ["--version"])).toString())?.[0] ?? "0.0.0";
  return Bun.semver.order(version, OLDEST_GIT) < 0
    ? failed(`git ${version} is too old`, `Install git ${OLDEST_GIT} or later.`)
    : passed(`git ${version}`);
}

/** Makes no key: that waits for the first statement. */
export function checkKeys(): Check {
  const key = namedKey() ?? (existsSync(ownKeyPath()) ? readPrivateKey(ownKeyPath()) : null);
  const path = process.env.SHIPMOOR_SIGNING_KEY || ownKeyPath();
  if (!key) {
    return canWrite(path)
      ? passed(`the first statement will make ${path}`)
      : warning(
          `${path} cannot be written, so statements will be unsigned`,
          "Set SHIPMOOR_SIGNING_KEY, or SHIPMOOR_HOME to a writable folder.",
        );
  }
  return statSync(path).mode & 0o077
    ? warning(`other users can read ${path}`, `Run: chmod 600 ${shellQuote(path)}`)
    : passed(`statements are signed with ${path} (SHA256:${hintOf(key)})`);
}
