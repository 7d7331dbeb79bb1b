// The layout of a release, which the build writes and `upgrade` and install.sh read. It is that of GitHub's
// releases, so either they or any static host can serve it.

export const CHECKSUMS = "checksums.txt";
/** A DER ECDSA signature over the SHA-256 of the checksums, as `openssl dgst` reads it. */
export const CHECKSUMS_SIGNATURE = "checksums.txt.sig";
export const BINARY_NAME = "shipmoor";

export const HOST_TARGET = `${process.platform}-${process.arch}`;

/** Where a version's files are, below the release URL. The newest version's checksums have a place of their own. */
export const releaseFolder = (version?: string): string => (version ? `download/v${version}` : "latest/download");

/** The version is in the name, and so is signed: an old release cannot be passed off as a new one. */
export const archiveName = (version: string, target: string): string => `shipmoor-${version}-${target}.tar.gz`;

export const isVersion = (text: string): boolean => /^\d+\.\d+\.\d+(-[\w.]+)?$/.test(text);

export interface Listed {
  version: string;
  sha256: string;
}

/** The archive that a checksums file lists for a target. */
export function listedFor(checksums: string, target: string): Listed | undefined {
  const [before = "", after = ""] = archiveName("*", target).split("*");
  for (const line of checksums.split("\n")) {
    const [sha256 = "", name = ""] = line.split("  ");
    const version = name.slice(before.length, -after.length);
    if (isVersion(version) && name === archiveName(version, target)) return { version, sha256 };
  }
  return undefined;
}
