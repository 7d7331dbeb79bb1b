// What the Rust runners share.

import { relative } from "node:path";
import type { Snapshot } from "../../change/snapshot";
import { fieldsOf, parseFields } from "../../core/fields";
import { foldersAbove, inFolder, isWithin } from "../../core/paths";
import { isTestCode } from "../../languages/test-code";
import type { Job, Runner } from "../runner";

interface CargoManifest {
  package?: { name?: string };
  lib?: { name?: string };
  test?: { name: string; path?: string }[];
  workspace?: object;
}

export const cargoManifest = (snapshot: Snapshot, folder: string): CargoManifest =>
  parseFields(snapshot.text(inFolder(folder, "Cargo.toml")), Bun.TOML.parse) ?? {};

export const crateOf = (snapshot: Snapshot, path: string): string =>
  foldersAbove(path).find((folder) => snapshot.has(inFolder(folder, "Cargo.toml"))) ?? "";

/** A crate's unit tests are compiled together. */
function companionsOf(snapshot: Snapshot, path: string): string[] {
  const sources = inFolder(crateOf(snapshot, path), "src");
  const hasTests = (other: string): boolean =>
    other.endsWith(".rs") && (isTestCode(other) || /cfg\(test\)|test\]/.test(snapshot.text(other) ?? ""));
  return isWithin(sources, path)
    ? [...snapshot.entries().keys()].filter((other) => isWithin(sources, other) && hasTests(other))
    : [];
}

/** A dependency's `path` may stand in many tables: for a target, a workspace or a patch. */
const pathsIn = (table: unknown): string[] =>
  Object.entries(fieldsOf(table)).flatMap(([key, value]) =>
    key === "path" && typeof value === "string" ? value : pathsIn(value),
  );

export const RUST = {
  languages: ["rust"],
  manifests: ["Cargo.toml"],
  namesDependencies: (path) => /(^|\/)Cargo\.(toml|lock)$/.test(path),
  testFiles: /\.rs$/,
  lastWords: /^error: (test failed|doctest failed|\d+ targets? failed)/m,
  staysInPackage: (snapshot, folder, { options }) =>
    cargoManifest(snapshot, folder).package !== undefined &&
    !options.some(({ name }) => name === "--workspace" || name === "--all"),
  companionsOf,
  localDependencies: { files: /(^|\/)Cargo\.toml$/, read: (text) => pathsIn(parseFields(text, Bun.TOML.parse)) },
  isWorkspace: (snapshot, folder) => cargoManifest(snapshot, folder).workspace !== undefined,
} satisfies Partial<Runner>;

export const CARGO_VALUED = `-p -F -j -Z --package --exclude --features --test --bin --example --bench --manifest-path
  --target --target-dir --jobs --color --config --message-format --skip --test-threads`;
export const CARGO_FILTERS = `-p --package --exclude --lib --bin --bins --test --example --examples --bench --benches --doc
  --skip --ignored --exact`;
/** They choose what to build, as we do when we choose the tests. */
export const CARGO_TARGETS = "--workspace --all --all-targets --tests --manifest-path";

/** The name of the integration test that `path` is part of; null for a file of the crate's own code. */
export function testTargetOf(snapshot: Snapshot, path: string): string | null {
  const crate = crateOf(snapshot, path);
  const inside = relative(`/${crate}`, `/${path}`);
  const declared = cargoManifest(snapshot, crate).test?.find((target) => target.path === inside);
  return declared?.name ?? /^tests\/([^/.]+)/.exec(inside)?.[1] ?? null;
}

/** The options and filters that build only what holds the job's tests, and run only those. */
export function cargoChoice({ tests, project: { snapshot } }: Job): { build: string[]; filters: string[] } {
  const build = (tests ?? []).flatMap(({ path }) => {
    const crate = crateOf(snapshot, path);
    const has = (file: string): boolean => snapshot.has(inFolder(crate, file));
    const manifest = cargoManifest(snapshot, crate);
    const target = testTargetOf(snapshot, path);
    const isTarget =
      has(`tests/${target}.rs`) || has(`tests/${target}/main.rs`) || manifest.test?.some(({ name }) => name === target);
    const own = [...(has("src/lib.rs") || manifest.lib ? ["--lib"] : []), "--bins"];
    return [`--package=${manifest.package?.name}`, ...(target ? [isTarget ? `--test=${target}` : "--tests"] : own)];
  });
  return { build: [...new Set(build)], filters: [...new Set(tests?.map(({ names }) => names.join("::")))] };
}
