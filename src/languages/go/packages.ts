// The folders of a project, read as Go packages.

import { isRegular } from "../../change/snapshot";
import { memo } from "../../core/memo";
import { foldersAbove, inFolder, nameOf } from "../../core/paths";
import type { Facts } from "../facts";
import type { Language, ResolverContext } from "../language";

const MAX_GENERATED_BYTES = 4 << 20;

const isSource = (name: string): boolean => name.endsWith(".go") && !/^[_.]/.test(name);

export type Readers = Required<Pick<Language, "facts" | "outline">>;

export function packagesOf(context: ResolverContext, readers: Readers) {
  const { snapshot, environment } = context;
  const filesIn = memo((folder: string) =>
    [...(snapshot.children(folder) ?? [])]
      .filter(isSource)
      .sort()
      .map((name) => inFolder(folder, name)),
  );

  /** Generated files are skipped for findings, but their names count. Null when a file cannot be read in full. */
  const reading = (how: keyof Readers) =>
    memo((path: string): Facts | null => {
      const entry = snapshot.entry(path);
      const isReadable = entry && isRegular(entry) && snapshot.size(path) <= MAX_GENERATED_BYTES;
      const found = context[how](path) ?? (isReadable ? readers[how](path, snapshot.text(path) ?? "") : null);
      return found?.syntaxError ? null : found;
    });

  /** A name that each ignore rule for Go files would match: "x.pb.go" for `*.pb.go`. */
  function ignorableNames(folder: string): string[] {
    const rules = foldersAbove(inFolder(folder, "x")).flatMap((above) =>
      (snapshot.text(inFolder(above, ".gitignore")) ?? "").split("\n"),
    );
    const names = rules.map((rule) => nameOf(rule.trim())).filter((name) => /^[^#!].*\.go$|gen.*\*$/.test(name));
    const probes = names.map((name) => name.replace(/\*$/, "*.go").replaceAll(/[*?]/g, "x"));
    // Many projects still ignore the scratch files that cgo left about in its early days.
    return probes.filter((name) => isSource(name) && !/\.cgo\d\.go$/.test(name));
  }

  function ignoresAny(folder: string, names: string[]): boolean {
    const absent = names.map((name) => inFolder(folder, name)).filter((path) => !snapshot.has(path));
    return absent.length > 0 && environment.ignores(...absent);
  }

  return {
    filesIn,
    factsOf: reading("facts"),
    outlineOf: reading("outline"),
    /** The folder is git-ignored, or has git-ignored Go files in it now. */
    isGenerated: memo((folder: string) => ignoresAny(folder, ["x.go", ...environment.list(folder).filter(isSource)])),
    /** Git would ignore some Go file in the folder, so a generator that has not run yet may write one. */
    mayBeGenerated: memo((folder: string) => ignoresAny(folder, ignorableNames(folder))),
    /** A symlink or a submodule is on the way to the folder. */
    isOutOfSight: (folder: string) =>
      foldersAbove(inFolder(folder, "x")).some((above) => {
        const entry = above === "" ? undefined : snapshot.entry(above);
        return !!entry && !isRegular(entry);
      }),
  };
}
