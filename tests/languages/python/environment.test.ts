import { expect, test } from "bun:test";
import { pythonEnvironment, pythonInstallation } from "../../../src/languages/python/environment";
import { makeRepo } from "../../support/repo";

const environment = (prefix, config = "") => ({
  [`${prefix}/pyvenv.cfg`]: config,
  [`${prefix}/bin/python`]: "#!/bin/sh\n",
  [`${prefix}/lib/python3.12/site-packages/a.py`]: "",
});

test("VIRTUAL_ENV wins, then the nearest environment of the project, then PATH", () => {
  const { root } = makeRepo({
    ...environment("other"),
    ...environment("api/.venv"),
    ".env": "A=1",
    "bin/python3": "#!/bin/sh\n",
  });
  const PATH = `${root}/bin`;
  const chosen = (folder, env) => pythonEnvironment(root, folder, env)?.interpreter.slice(root.length);
  expect(chosen("api/tests", { PATH, VIRTUAL_ENV: `${root}/other` })).toBe("/other/bin/python");
  expect(chosen("api/tests", { PATH })).toBe("/api/.venv/bin/python");
  expect(chosen("", { PATH })).toBe("/bin/python3");
  expect(chosen("", { PATH: `${root}/none` })).toBeUndefined();
});

test("an environment can take in its base's packages", () => {
  const base = makeRepo(environment("base")).root;
  const { root } = makeRepo(environment("venv", `home = ${base}/base/bin\ninclude-system-site-packages = true\n`));
  expect(pythonInstallation(root, "", {})).toEqual({
    sitePackages: [`${root}/venv`, `${base}/base`].map((prefix) => `${prefix}/lib/python3.12/site-packages`),
    dedicated: true,
  });
});
