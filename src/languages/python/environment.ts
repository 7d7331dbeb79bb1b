// Which Python a project uses, worked out from the disk alone: nothing here starts a process.

import { existsSync, readdirSync, readFileSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { foldersAbove, inFolder } from "../../core/paths";

type Variables = Record<string, string | undefined>;

export interface PythonEnvironment {
  /** The absolute path to run. Never resolved through links: a virtual environment's link is what selects it. */
  interpreter: string;
  source: "VIRTUAL_ENV" | "project" | "PATH";
}

const USUAL_FOLDERS = [".venv", "venv", "env", ".env", ".pixi/envs/default"];

const namesIn = (folder: string): string[] => (existsSync(`${folder}/`) ? readdirSync(folder).sort() : []);
const textOf = (path: string): string => (existsSync(path) ? readFileSync(path, "utf8") : "");
const interpreterIn = (prefix: string): string | undefined =>
  [join(prefix, "bin/python"), join(prefix, "bin/python3")].find(existsSync);

/** The Python for the code in `folder`, a repository path: `VIRTUAL_ENV`, else the project's own, else `PATH`. */
export function pythonEnvironment(root: string, folder = "", env: Variables = process.env): PythonEnvironment | null {
  const active = env.VIRTUAL_ENV && interpreterIn(resolve(env.VIRTUAL_ENV));
  if (active) return { interpreter: active, source: "VIRTUAL_ENV" };
  const own = ownPrefixes(root, folder, env).map(interpreterIn).find(Boolean);
  if (own) return { interpreter: own, source: "project" };
  const onPath = pythonOnPath(env);
  return onPath ? { interpreter: onPath, source: "PATH" } : null;
}

export interface Installation {
  /** The folders that hold installed packages. */
  sitePackages: string[];
  /** It was set up for this project, so what it lacks says something. A machine's general Python does not. */
  dedicated: boolean;
}

/** Where the same Python keeps its packages. An environment whose interpreter is gone still tells what was installed. */
export function pythonInstallation(root: string, folder = "", env: Variables = process.env): Installation {
  const prefixes = [...(env.VIRTUAL_ENV ? [resolve(env.VIRTUAL_ENV)] : []), ...ownPrefixes(root, folder, env)];
  const prefix = prefixes.find((candidate) => sitePackagesUnder(candidate).length > 0);
  if (prefix) return { sitePackages: [...sitePackagesUnder(prefix), ...inherited(prefix)], dedicated: true };
  const onPath = pythonOnPath(env);
  const general = onPath ? [...prefixesOf(onPath, root, env), join(env.HOME ?? homedir(), ".local")] : [];
  return { sitePackages: general.flatMap(sitePackagesUnder), dedicated: false };
}

function pythonOnPath({ PATH = "" }: Variables): string | null {
  return Bun.which("python3", { PATH }) ?? Bun.which("python", { PATH });
}

function ownPrefixes(root: string, folder: string, env: Variables): string[] {
  return foldersAbove(inFolder(folder, "_")).flatMap((above) => {
    const project = join(root, above);
    const names = namesIn(project);
    const usual = [env.UV_PROJECT_ENVIRONMENT ?? [], USUAL_FOLDERS, names.filter((name) => /env/i.test(name))].flat();
    const inside = usual.map((name) => resolve(project, name)).filter(isEnvironment);
    return [...new Set(inside), ...managedPrefixes(project, names, env)];
  });
}

const isEnvironment = (prefix: string): boolean =>
  existsSync(join(prefix, "pyvenv.cfg")) || existsSync(join(prefix, "conda-meta"));

/** Poetry and Pipenv keep environments outside the project, named after a hash of its path. */
function managedPrefixes(project: string, names: string[], env: Variables): string[] {
  const home = env.HOME ?? homedir();
  const named = (store: string, hashed: string): string[] => {
    const hash = new Bun.CryptoHasher("sha256").update(hashed).digest("base64url").slice(0, 8);
    const matches = namesIn(store).filter((name) => name.includes(`-${hash}`));
    return matches.map((name) => join(store, name));
  };
  if (names.includes("poetry.lock")) {
    const caches = process.platform === "darwin" ? `${home}/Library/Caches` : (env.XDG_CACHE_HOME ?? `${home}/.cache`);
    const store = env.POETRY_VIRTUALENVS_PATH ?? join(env.POETRY_CACHE_DIR ?? `${caches}/pypoetry`, "virtualenvs");
    return named(store, realpathSync(project));
  }
  const pipenvStore = env.WORKON_HOME ?? join(env.XDG_DATA_HOME ?? `${home}/.local/share`, "virtualenvs");
  return names.includes("Pipfile") ? named(pipenvStore, join(realpathSync(project), "Pipfile")) : [];
}

function sitePackagesUnder(prefix: string): string[] {
  return namesIn(join(prefix, "lib"))
    .filter((name) => /^(python|pypy)3/.test(name))
    .flatMap((name) => ["site-packages", "dist-packages"].map((leaf) => join(prefix, "lib", name, leaf)))
    .filter(existsSync);
}

/** The base interpreter's packages, for an environment made with `--system-site-packages`. */
function inherited(prefix: string): string[] {
  const config = textOf(join(prefix, "pyvenv.cfg"));
  const home = /^home\s*=\s*(.+?)\s*$/m.exec(config)?.[1];
  return home && /^include-system-site-packages\s*=\s*true/im.test(config) ? sitePackagesUnder(dirname(home)) : [];
}

function prefixesOf(interpreter: string, root: string, env: Variables): string[] {
  const prefix = dirname(dirname(interpreter));
  if (basename(dirname(interpreter)) === "shims") {
    const chosen = env.PYENV_VERSION || textOf(join(root, ".python-version")) || textOf(join(prefix, "version"));
    const version = chosen.trim().split(/[\s:]/)[0];
    const installed = namesIn(join(prefix, "versions")).filter((name) => `${name}.`.startsWith(`${version}.`));
    return installed.map((name) => join(prefix, "versions", name));
  }
  if (isEnvironment(prefix)) return [prefix];
  const real = dirname(dirname(realpathSync(interpreter)));
  return real === "/usr" ? [real, "/usr/local"] : [real];
}
