import { EMBEDDED } from "../../core/embedded";
import { EXIT, usageError } from "../../core/errors";
import { VERSION } from "../../core/version";
import { isVersion } from "../../setup/release";
import { findRelease, installRelease, type ReleaseSource } from "../../setup/upgrade";
import { defineCommand } from "../command";
import { say, withProgress } from "../print";

function releaseSource(): ReleaseSource {
  const keys = EMBEDDED.releaseKeys ?? [];
  if (keys.length === 0) {
    throw usageError(
      "this build is not from a release, and has no key to verify one with",
      "Update it the way it was installed: `git pull && sh install.sh` in the checkout, or npm.",
    );
  }
  const url = process.env.SHIPMOOR_INSTALL_URL || EMBEDDED.releaseUrl;
  if (!url) throw usageError("this build does not know where releases are served", "Set SHIPMOOR_INSTALL_URL.");
  return { url: url.replace(/\/+$/, ""), keys };
}

function wantedVersion(typed: string | undefined): string | undefined {
  if (!typed || typed === "latest") return undefined;
  const version = typed.replace(/^v/, "");
  if (!isVersion(version)) throw usageError(`not a version: ${typed}`, "Give one such as 1.2.3.");
  return version;
}

export const command = defineCommand({
  args: {
    version: { type: "positional", description: "The version to install, even an older one (default: the newest)" },
    check: { type: "boolean", description: "Only say whether there is a newer version" },
  },
  async run({ version, check }) {
    // Taken now: once another upgrade has replaced the file, the system gives another name for it.
    const self = process.execPath;
    const wanted = wantedVersion(version ?? process.env.SHIPMOOR_VERSION);
    const source = releaseSource();
    const release = await findRelease(source, wanted);
    const order = Bun.semver.order(release.version, VERSION);
    if (order === 0 || (order < 0 && !wanted)) say(`shipmoor ${VERSION} is up to date.`);
    else if (check)
      say(`shipmoor ${release.version} is available. You have ${VERSION}.\n  shipmoor upgrade ${release.version}`);
    else {
      await withProgress((update) => {
        update(`Downloading shipmoor ${release.version}`);
        return installRelease(source, release, self);
      });
      say(`Installed shipmoor ${release.version} in place of ${VERSION}, at ${self}.`);
    }
    return EXIT.pass;
  },
});
