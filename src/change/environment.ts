import { existsSync, readdirSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { orElse } from "../core/errors";
import { memo } from "../core/memo";
import { decodeText } from "../core/text";
import { git, gitSync, type Repository, records } from "./git";

/**
 * What lies around the project: installed packages and git-ignored files. It can lower or silence a finding, never
 * raise one. Paths are absolute or from the repository root.
 */
export interface Environment {
  readonly root: string;
  exists(path: string): boolean;
  text(path: string): string | null;
  /** The names in a folder; none when it is missing. */
  list(folder: string): string[];
  /** Whether git would ignore a repository path, whether or not it exists. Each new question costs a git call. */
  ignores(...paths: string[]): boolean;
  /** The ignored files that exist. A wholly ignored folder is one item that ends in "/". */
  ignored(): Promise<string[]>;
}

export const environmentOf = memo(({ root, commonDir }: Repository): Environment => {
  const anyIgnored = memo((paths: string) =>
    // Git exits 1 for "none", and refuses paths behind a symlink or outside the repository.
    orElse(() => gitSync(root, ["check-ignore", "--no-index", "-z", "--stdin"], paths).length > 0, false),
  );
  const listIgnored = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"];
  return {
    root,
    exists: (path) => existsSync(resolve(root, path)),
    text: (path) => orElse(() => decodeText(readFileSync(resolve(root, path))), null),
    list: memo((folder: string) => orElse(() => readdirSync(resolve(root, folder)), [])),
    ignores: (...paths) => commonDir !== null && anyIgnored(paths.map((path) => `${path}\0`).join("")),
    ignored: async () => (commonDir === null ? [] : records(await git(root, listIgnored))),
  };
});
