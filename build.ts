// Builds the binary or, with --release, a signed release. docs/install.md lists the flags.
import { join } from "node:path";
import { parseArgs } from "node:util";
import { compile } from "./scripts/build/compile";
import { embeddedFrom, INPUT_FLAGS, releaseKeyOf, typedPath } from "./scripts/build/inputs";
import { prebuiltIn, type ReleaseOptions, writeRelease } from "./scripts/build/release";
import { ROOT, TARGETS, targetNamed } from "./scripts/build/targets";
import { readPrivateKey } from "./src/attest/keys";
import { messageOf } from "./src/core/errors";
import { VERSION } from "./src/core/version";

const FLAGS = {
  outfile: { type: "string" },
  quick: { type: "boolean" },
  target: { type: "string", multiple: true },
  release: { type: "string" },
  "signing-key": { type: "string" },
  prebuilt: { type: "string" },
  ...INPUT_FLAGS,
} as const;

type Flags = ReturnType<typeof parseArgs<{ options: typeof FLAGS }>>["values"];

async function buildBinary(flags: Flags): Promise<string> {
  const [target, another] = flags.target ?? [];
  if (another) throw new Error("more than one --target needs --release");
  const outfile = flags.outfile ? typedPath(flags.outfile) : join(ROOT, "dist/shipmoor");
  await compile({ outfile, target: targetNamed(target), quick: flags.quick, embedded: embeddedFrom(flags) });
  return outfile;
}

async function buildRelease(folder: string, flags: Flags): Promise<string> {
  if (!flags["signing-key"]) throw new Error("--release needs --signing-key");
  const signingKey = readPrivateKey(typedPath(flags["signing-key"]));
  const given = embeddedFrom(flags);
  const embedded = { ...given, releaseKeys: given.releaseKeys ?? [releaseKeyOf(signingKey)] };
  const provide: ReleaseOptions["provide"] = flags.prebuilt
    ? prebuiltIn(typedPath(flags.prebuilt), embedded)
    : (target, outfile) => compile({ outfile, target, quick: flags.quick, embedded });
  const targets = (flags.target ?? Object.keys(TARGETS)).map((name) => targetNamed(name));
  await writeRelease({ folder, version: VERSION, targets, signingKey, embedded, quick: flags.quick, provide });
  return folder;
}

try {
  const { values } = parseArgs({ options: FLAGS });
  console.error(
    `Wrote ${await (values.release ? buildRelease(typedPath(values.release), values) : buildBinary(values))}`,
  );
} catch (error) {
  // The bundler's error lists each fault with its place.
  console.error(error instanceof AggregateError ? error : `build: ${messageOf(error)}`);
  process.exit(1);
}
