import { dirname, join } from "node:path";
import { foldersAbove, inFolder, isWithin } from "../core/paths";
import type { Env } from "../core/process";
import { strayTag } from "../core/strays";
import { pythonEnvironment } from "../languages/python/environment";
import type { Site } from "../runners/runner";
import { NO_TASK_CACHE } from "../runners/task-output";
import { guardImports } from "./python-imports";

/** They tell a runner that it is inside another's run, or name the folder that we were started in. */
const INHERITED_STATE =
  /^(NODE_TEST_CONTEXT|PYTEST_CURRENT_TEST|PYTEST_XDIST_.*|PYTHONPYCACHEPREFIX|OLDPWD|INIT_CWD|npm_(package_.*|lifecycle_.*|config_local_prefix))$/;
const PATH_LISTS = ["PYTHONPATH", "NODE_PATH", "GOWORK"];

/** The variables for a process in a copy. Apart from the copy's own path, they are the same in every one. */
export function environmentFor(site: Site, own: Env = {}): Env {
  const { root, folder, cache, project } = site;
  const origin = project.snapshot.repo.root;
  const given = { ...process.env, ...own };
  const moved = (name: string): string | undefined =>
    given[name]
      ?.split(":")
      .map((path) => (isWithin(origin, path) ? root + path.slice(origin.length) : path))
      .join(":");
  const python = pythonEnvironment(origin, folder);
  const prefix = python && python.source !== "PATH" ? dirname(dirname(python.interpreter)) : undefined;
  const tools = foldersAbove(inFolder(folder, "_")).map((above) => join(root, above, "node_modules/.bin"));
  return {
    ...Object.fromEntries(
      Object.keys(process.env).flatMap((name) => (INHERITED_STATE.test(name) ? [[name, undefined]] : [])),
    ),
    ...own,
    ...strayTag(),
    ...NO_TASK_CACHE,
    ...Object.fromEntries(PATH_LISTS.map((name) => [name, moved(name)])),
    PATH: [...tools, ...(prefix ? [join(prefix, "bin")] : []), given.PATH].join(":"),
    PYTHONPATH: [guardImports(site), moved("PYTHONPATH") || []].flat().join(":"),
    PYTHONHASHSEED: /^\d+$/.test(given.PYTHONHASHSEED ?? "") ? given.PYTHONHASHSEED : "0",
    PYTHONDONTWRITEBYTECODE: "1",
    VIRTUAL_ENV: prefix,
    // Left to themselves, uv and pnpm would install the copy into the user's environment.
    ...(prefix && { UV_PROJECT_ENVIRONMENT: prefix, UV_NO_SYNC: "1" }),
    npm_config_verify_deps_before_run: "false",
    pnpm_config_verify_deps_before_run: "false",
    npm_config_update_notifier: "false",
    // With a shared target, cargo takes one copy's binaries for another's.
    CARGO_TARGET_DIR: join(cache, "cargo"),
    CARGO_BUILD_BUILD_DIR: join(cache, "cargo"),
  };
}

/** For a line that installs Python packages: sends them anywhere but the user's environment. */
export function divertedInstalls({ cache }: Site, line: string): Env {
  if (!/\b(install|sync)\b/.test(line)) return {};
  const spare = join(cache, "python");
  return { PIP_TARGET: spare, UV_PROJECT_ENVIRONMENT: `${spare}-env`, UV_NO_SYNC: undefined };
}
