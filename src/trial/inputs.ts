// The git-ignored files that tests may need: `.env`, generated modules, downloaded data, installed packages.

import { existsSync, lstatSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { join, normalize } from "node:path";
import { environmentOf } from "../change/environment";
import { git, type Repository, records } from "../change/git";
import { at, parseFields, stringsOf } from "../core/fields";
import { folderOf, foldersAbove, nameOf } from "../core/paths";
import { RUNNERS } from "../runners";
import { fileItem, type Layout, linkItem, movedLink } from "./layout";
import type { LeftOut } from "./left-out";
import { linkPackages } from "./node-modules";

export interface Inputs {
  layout: Layout;
  /** What tests might miss: build output, and what is too large to copy. */
  leftOut: LeftOut[];
}

const NEVER_NEEDED =
  /^(\.git|\.shipmoor|node_modules|__pycache__|\.\w*_?cache|\.(tox|nox|hypothesis|gradle|turbo|next|vite|vitest|nyc_output|idea|vscode|claude|direnv|terraform|DS_Store)|\.coverage(\..*)?|htmlcov|.*\.(py[co]|log|tsbuildinfo))$/;
const BUILD_FOLDER = /^(dist|build|_build|bin|out|target|coverage|\.output)$/;
/** In a JavaScript package these names, when git ignores them, are compiled code too. */
const JS_BUILD_FOLDER = /^(lib|es|esm|cjs|umd|(dist|lib|build)[-.].*)$/;
const COMPILED = /\.([cm]?js|d\.[cm]?ts)(\.map)?$/;
const MANIFESTS = [...new Set(RUNNERS.flatMap(({ manifests }) => manifests))];

/** For each ignored file or folder. */
const LIMIT = { files: 10_000, bytes: 512 << 20 };

/** Output made from the work tree's code, which must not stand in for the copy's. */
function isBuilt(root: string, path: string): boolean {
  const [folder, name] = [folderOf(path), nameOf(path)];
  const beside = (file: string): boolean => existsSync(join(root, folder, file));
  if (BUILD_FOLDER.test(name)) return folder === "" || MANIFESTS.some(beside);
  if (COMPILED.test(name))
    return ["ts", "tsx", "mts", "cts"].some((type) => beside(name.replace(COMPILED, `.${type}`)));
  const isOutDir = (): boolean => {
    const config = beside("tsconfig.json") && parseFields(readFileSync(join(root, folder, "tsconfig.json"), "utf8"));
    return stringsOf(at(config, "compilerOptions", "outDir")).some(
      (outDir) => normalize(outDir).split("/")[0] === name,
    );
  };
  return beside("package.json") && (JS_BUILD_FOLDER.test(name) || isOutDir());
}

const isEnvironment = (place: string): boolean =>
  ["pyvenv.cfg", "conda-meta"].some((name) => existsSync(join(place, name)));

export async function ignoredInputs(repo: Repository): Promise<Inputs> {
  const { root } = repo;
  const [ignored, manifests] = await Promise.all([environmentOf(repo).ignored(), trackedManifests(repo)]);
  const listed = ignored.map((path) => path.replace(/\/$/, ""));
  const packages = [...manifests, ...listed.filter((path) => nameOf(path) === "node_modules")].map(folderOf);
  const inputs: Inputs = { layout: linkPackages(root, packages), leftOut: [] };
  const all = new Set([...listed, ...(isEnvironment(join(root, ".venv")) ? [".venv"] : [])]);
  for (const path of [...all].filter((one) => !foldersAbove(one).some((above) => all.has(above)))) {
    const found = gather(root, path, inputs);
    if (!found) inputs.leftOut.push({ path, why: "large" });
    for (const [inside, item] of found ?? []) inputs.layout.set(inside, item);
  }
  return inputs;
}

async function trackedManifests({ root, commonDir }: Repository): Promise<string[]> {
  return commonDir === null ? [] : records(await git(root, ["ls-files", "-z", "--", ":(glob)**/package.json"]));
}

/** What to bring in from at and below `start`; null when that is past the limit. */
function gather(root: string, start: string, { leftOut }: Inputs): Layout | null {
  const layout: Layout = new Map();
  const pending = [start];
  let bytes = 0;
  for (let path = pending.pop(); path !== undefined; path = pending.pop()) {
    if (path.split("/").some((name) => NEVER_NEEDED.test(name))) continue;
    if (isBuilt(root, path)) {
      leftOut.push({ path, why: "built" });
      continue;
    }
    const place = join(root, path);
    const stat = lstatSync(place, { throwIfNoEntry: false });
    const file = stat?.isFile() ? fileItem(place) : null;
    if (file) layout.set(path, file);
    else if (stat?.isSymbolicLink()) layout.set(path, movedLink(root, path, readlinkSync(place)));
    else if (isEnvironment(place)) layout.set(path, linkItem(place));
    // Another work tree or clone is not this project's input.
    else if (stat?.isDirectory() && !existsSync(join(place, ".git")))
      pending.push(...namesIn(place).map((name) => `${path}/${name}`));
    bytes += file?.size ?? 0;
    if (layout.size + pending.length > LIMIT.files || bytes > LIMIT.bytes) return null;
  }
  return layout;
}

function namesIn(place: string): string[] {
  try {
    return readdirSync(place);
  } catch {
    // Such as the data folder of a database in a container.
    return [];
  }
}
