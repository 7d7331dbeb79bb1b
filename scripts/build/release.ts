import { type KeyObject, sign } from "node:crypto";
import { chmodSync, copyFileSync, existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Embedded } from "../../src/core/embedded";
import { writeAtomic } from "../../src/core/files";
import { sha256 } from "../../src/core/hash";
import { shellQuote } from "../../src/core/text";
import {
  archiveName,
  BINARY_NAME,
  CHECKSUMS,
  CHECKSUMS_SIGNATURE,
  listedFor,
  releaseFolder,
} from "../../src/setup/release";
import { releaseKeyOf } from "./inputs";
import { mustRun, ROOT, TARGETS, type Target } from "./targets";

export interface ReleaseOptions {
  folder: string;
  version: string;
  targets: readonly Target[];
  signingKey: KeyObject;
  embedded: Embedded;
  /** Compresses lightly. */
  quick?: boolean;
  /** Puts a target's binary at a path. */
  provide(target: Target, path: string): Promise<void>;
}

/** Writes a version's archives, installer and signed checksums into a folder that can be served as it is. */
export async function writeRelease(options: ReleaseOptions): Promise<void> {
  const { folder, version, targets, signingKey, embedded, quick, provide } = options;
  if (!embedded.releaseKeys?.includes(releaseKeyOf(signingKey))) {
    throw new Error("the signing key is not among the release keys, so nothing could verify this release");
  }
  const files = new Map<string, Uint8Array>([["install.sh", Buffer.from(installerFor(embedded))]]);
  for (const target of targets) {
    files.set(archiveName(version, target), await archiveOf((path) => provide(target, path), quick ? 1 : 12));
  }
  const checksums = Buffer.from([...files].map(([name, bytes]) => `${sha256(bytes)}  ${name}\n`).join(""));
  files.set(CHECKSUMS, checksums).set(CHECKSUMS_SIGNATURE, sign("sha256", checksums, signingKey));

  for (const [name, bytes] of files) writeAtomic(join(folder, releaseFolder(version), name), bytes);
  for (const [name, bytes] of isNewest(folder, version) ? files : []) {
    if (!name.endsWith(".tar.gz")) writeAtomic(join(folder, releaseFolder(), name), bytes);
  }
}

/** Neither a pre-release nor a patch to an older line becomes what new users get. */
function isNewest(folder: string, version: string): boolean {
  const path = join(folder, releaseFolder(), CHECKSUMS);
  const checksums = existsSync(path) ? readFileSync(path, "utf8") : "";
  const published = Object.keys(TARGETS).flatMap((target) => listedFor(checksums, target)?.version ?? []);
  return !version.includes("-") && published.every((other) => Bun.semver.order(version, other) >= 0);
}

/** Takes binaries that were built on their own platforms, named `shipmoor-<target>`. */
export function prebuiltIn(folder: string, { releaseKeys = [] }: Embedded): ReleaseOptions["provide"] {
  return async (target, path) => {
    const source = join(folder, `${BINARY_NAME}-${target}`);
    if (!existsSync(source)) throw new Error(`there is no ${source}`);
    const bytes = readFileSync(source);
    if (!releaseKeys.every((key) => bytes.includes(key))) {
      throw new Error(`${source} was not built with these release keys, so it could never upgrade`);
    }
    copyFileSync(source, path);
  };
}

function installerFor({ releaseUrl = "", releaseKeys = [] }: Embedded): string {
  return readFileSync(join(ROOT, "install.sh"), "utf8")
    .replace("RELEASE_URL=''", () => `RELEASE_URL=${shellQuote(releaseUrl)}`)
    .replace("RELEASE_KEYS=''", () => `RELEASE_KEYS=${shellQuote(releaseKeys.join(" "))}`);
}

/** The system's tar does the packing, because Bun's cannot mark a file as executable. */
async function archiveOf(provide: (path: string) => Promise<void>, level: 1 | 12): Promise<Uint8Array> {
  const stage = mkdtempSync(join(tmpdir(), "shipmoor-release-"));
  try {
    await provide(join(stage, BINARY_NAME));
    chmodSync(join(stage, BINARY_NAME), 0o755);
    const tar = mustRun(["tar", "--format=ustar", "-cf", "-", BINARY_NAME], stage);
    return Bun.gzipSync(new Uint8Array(tar), { library: "libdeflate", level });
  } finally {
    rmSync(stage, { recursive: true });
  }
}
