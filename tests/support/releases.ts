import { generateKeyPairSync } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { releaseKeyOf } from "../../scripts/build/inputs";
import { writeRelease } from "../../scripts/build/release";
import { targetNamed } from "../../scripts/build/targets";
import { scratchFolder } from "./repo";
import { serve } from "./serving";

export const newKey = () => generateKeyPairSync("ec", { namedCurve: "P-256" }).privateKey;

/** A folder that is served on loopback. */
export function releaseHost() {
  const folder = scratchFolder();
  const url = serve(async (request) => {
    const file = Bun.file(join(folder, new URL(request.url).pathname));
    return (await file.exists()) ? new Response(file) : new Response("", { status: 404 });
  });
  return { folder, url };
}

/** Publishes a version whose binary is a shell script. */
export const publishScript = ({ folder, url }, version, signingKey, script = `echo shipmoor ${version}`) =>
  writeRelease({
    folder,
    version,
    signingKey,
    targets: [targetNamed()],
    embedded: { releaseUrl: url, releaseKeys: [releaseKeyOf(newKey()), releaseKeyOf(signingKey)] },
    provide: async (_, path) => writeFileSync(path, `#!/bin/sh\n${script}\n`),
  });
