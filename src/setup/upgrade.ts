import { createPublicKey } from "node:crypto";
import { accessSync, constants, renameSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { isSignedBy } from "../attest/keys";
import { onExit } from "../core/cleanup";
import { causeOf, messageOf, operationalError, usageError } from "../core/errors";
import { writeAtomic } from "../core/files";
import { sha256 } from "../core/hash";
import { outputOf, run } from "../core/process";
import { temporaryBeside } from "../core/temporary";
import { clip, decodeText, formatBytes } from "../core/text";
import {
  archiveName,
  BINARY_NAME,
  CHECKSUMS,
  CHECKSUMS_SIGNATURE,
  HOST_TARGET,
  type Listed,
  listedFor,
  releaseFolder,
} from "./release";

export interface ReleaseSource {
  url: string;
  /** Base64 SPKI. */
  keys: readonly string[];
}

const SMALL = { maxBytes: 64 << 10, timeoutMs: 30_000 };
const ARCHIVE = { maxBytes: 256 << 20, timeoutMs: 900_000 };
const NOTHING_CHANGED = "Nothing was changed.";

async function download(url: string, { maxBytes, timeoutMs }: typeof SMALL): Promise<Buffer> {
  try {
    const response = await fetch(url, { signal: AbortSignal.timeout(timeoutMs) });
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
    const chunks: Uint8Array[] = [];
    let length = 0;
    for await (const chunk of response.body ?? []) {
      length += chunk.length;
      if (length > maxBytes) throw new Error(`it is over the limit of ${formatBytes(maxBytes)}`);
      chunks.push(chunk);
    }
    return Buffer.concat(chunks);
  } catch (error) {
    throw operationalError(
      `cannot download ${url}: ${messageOf(error)}`,
      `${NOTHING_CHANGED} Check the version, the network and SHIPMOOR_INSTALL_URL.`,
    );
  }
}

/** A version, or the newest, as the signed checksums list it for this machine. */
export async function findRelease({ url, keys }: ReleaseSource, version?: string): Promise<Listed> {
  const folder = `${url}/${releaseFolder(version)}`;
  const [checksums, signature] = await Promise.all([
    download(`${folder}/${CHECKSUMS}`, SMALL),
    download(`${folder}/${CHECKSUMS_SIGNATURE}`, SMALL),
  ]);
  const trusted = keys.map((key) => createPublicKey({ key: Buffer.from(key, "base64"), format: "der", type: "spki" }));
  if (!trusted.some((key) => isSignedBy(key, checksums, signature))) {
    throw operationalError(
      "the release is not signed with a key that this build trusts",
      `${NOTHING_CHANGED} Check SHIPMOOR_INSTALL_URL. If the publisher has changed keys, install afresh.`,
    );
  }
  const listed = listedFor(decodeText(checksums), HOST_TARGET);
  if (listed && listed.version === (version ?? listed.version)) return listed;
  throw operationalError(
    `the release has no build of ${version ?? "shipmoor"} for ${HOST_TARGET}`,
    `${NOTHING_CHANGED} Choose another version, or build from source.`,
  );
}

/** Puts a release in the place of the binary at `path`, in one step and only once it has been seen to run. */
export async function installRelease({ url }: ReleaseSource, listed: Listed, path: string): Promise<void> {
  requireWritable(dirname(path));
  const name = archiveName(listed.version, HOST_TARGET);
  const archive = await download(`${url}/${releaseFolder(listed.version)}/${name}`, ARCHIVE);
  if (sha256(archive) !== listed.sha256) {
    throw operationalError(`${name} does not match its checksum`, `${NOTHING_CHANGED} Try again.`);
  }
  const binary = (await new Bun.Archive(archive).files(BINARY_NAME)).get(BINARY_NAME);
  if (!binary) throw operationalError(`${name} holds no binary`, `${NOTHING_CHANGED} Tell the release's publisher.`);

  const candidate = temporaryBeside(path);
  onExit(() => rmSync(candidate, { force: true }));
  writeAtomic(candidate, await binary.bytes(), 0o755);
  const trial = await run([candidate, "--version"], { cwd: dirname(path), timeoutMs: 60_000 });
  if (trial.exitCode !== 0) {
    throw operationalError(`the new binary does not run here: ${clip(outputOf(trial), 200)}`, NOTHING_CHANGED);
  }
  renameSync(candidate, path);
}

function requireWritable(folder: string): void {
  try {
    accessSync(folder, constants.W_OK);
  } catch (error) {
    throw usageError(`cannot write to ${folder}: ${causeOf(error)}`, "Upgrade as the user who installed shipmoor.");
  }
}
