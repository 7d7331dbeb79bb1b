import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import { makeRepo } from "../../support/repo";

// What the machine's own Python has installed must not decide these.
const { PATH } = process.env;
beforeAll(() => {
  process.env.PATH = `${makeRepo({ python3: "#!/bin/sh\n" }).root}:${PATH}`;
});
afterAll(() => {
  process.env.PATH = PATH;
});

/** For each import in the file: where it comes from, or the names that it lacks. */
async function judge(files, source, from = "app/main.py") {
  const project = await makeRepo({}, { ...files, [from]: source }).project();
  return project.facts(from).imports.map((imported) => {
    const found = project.resolve(from, imported);
    const lacking = imported.names.filter(({ name }) => project.lookup(from, imported, name).status === "missing");
    if (lacking.length > 0) return `lacks ${lacking.map(({ name }) => name)}`;
    return found.origin ?? found.subtype ?? (found.doubt ? "doubt" : "unknown");
  });
}

const pyproject = (...dependencies) => `[project]\nname = "app"\ndependencies = ${JSON.stringify(dependencies)}\n`;
const lock = (...names) => names.map((name) => `[[package]]\nname = "${name}"\n`).join("");
const SITE = ".venv/lib/python3.12/site-packages";
const VENV = { ".gitignore": ".venv/", ".venv/pyvenv.cfg": "" };
const APP = { "app/__init__.py": "", "app/util.py": "def helper(): ..." };

const cases = (rows) => {
  for (const [title, files, source, expected, from] of rows) {
    test(title, async () => expect(await judge(files, source, from)).toEqual(expected));
  }
};

describe("the standard library", () => {
  cases([
    [
      "members",
      {},
      "import os, json\nos.path.join, os.startfile, os.O_FUTURE, json.parse.x",
      ["standard", "lacks parse"],
    ],
    [
      "submodules",
      {},
      "from os import path\nimport collections.magic\npath.nope",
      ["lacks path.nope", "undeclared_package"],
    ],
    ["any version", {}, "import tomllib, imp, winreg\nfrom collections import Mapping", Array(4).fill("standard")],
    [
      "what the project's versions have dropped",
      { "pyproject.toml": `${pyproject()}requires-python = ">=3.12"` },
      "import imp, cgi\nfrom collections import Mapping",
      ["undeclared_package", "standard", "lacks Mapping"],
    ],
    ["a script's neighbour of the same name", { "app/types.py": "User = 1" }, "from types import User", ["standard"]],
  ]);
});

describe("the project's modules", () => {
  cases([
    [
      "absolute and relative",
      APP,
      "import app.util, app.nope\nfrom .nope import a",
      ["project", "unresolved_local", "unresolved_local"],
    ],
    [
      "names",
      APP,
      "from .util import helper, nope\nfrom . import util, gone\nutil.x",
      ["lacks nope", "lacks gone,util.x"],
    ],
    ["a package importing from itself", APP, "from . import util, gone", ["lacks gone"], "app/__init__.py"],
    [
      "a src layout",
      { "src/lib/__init__.py": "" },
      "import lib, lib.nope",
      ["project", "unresolved_local"],
      "tests/test_a.py",
    ],
    ["a folder put on the path", { "tools/x/helper.py": "a = 1" }, "from helper import a", ["project"]],
    ["a path edit that leads outside", {}, "import sys\nsys.path.append('/opt')\nimport zork", ["standard", "doubt"]],
    [
      "a workspace member",
      {
        "pyproject.toml": pyproject("core-lib"),
        "libs/c/pyproject.toml": '[project]\nname = "core-lib"',
        "libs/c/src/core_lib/__init__.py": "",
      },
      "from core_lib import nope\nimport core_lib.gone",
      ["lacks nope", "unresolved_local"],
    ],
    [
      "star exports",
      {
        ...APP,
        "app/a.py": "from .b import *\nfrom math import *",
        "app/b.py": "from .a import *\n__all__ = ['x']\nx = y = 1",
      },
      "from .a import x, y, pi",
      ["lacks y"],
    ],
    ["a star from a dependency", { ...APP, "app/a.py": "from numpy import *" }, "from .a import x", ["project"]],
    [
      "stubs",
      { ...APP, "app/util.pyi": "extra: int", "app/_c.pyi": "" },
      "from .util import extra\nfrom ._c import x",
      ["project", "project"],
    ],
    [
      "compiled and generated modules",
      { ...APP, "app/fast.pyx": "", ".gitignore": "_version.py" },
      "from .fast import x\nfrom ._version import y\nimport app.api_pb2",
      Array(3).fill("environment"),
    ],
    [
      "a function named as its submodule",
      { ...APP, "app/__init__.py": "from .util import helper as util" },
      "import app\napp.util.x",
      ["project"],
    ],
    [
      "a module named as the dependency that it wraps",
      { "requirements.txt": "redis", "app/redis.py": "" },
      "from redis import Redis",
      ["declared"],
    ],
    [
      "a submodule named as a package that the code needs",
      { ...APP, "app/pools/__init__.py": "", "app/pools/zork.py": "", "examples/requests/run.py": "" },
      "from zork import spawn\nfrom requests import get",
      ["undeclared_package", "project"],
    ],
    [
      "an ignored module named as a standard one",
      { ".gitignore": "secrets.py" },
      "from secrets import KEY",
      ["standard"],
    ],
    [
      "a package that only reads its path",
      { "app/__init__.py": "iter_modules(__path__)\nrecreate(__path__=__path__)" },
      "import app.x",
      ["unresolved_local"],
    ],
    [
      "a package that extends it",
      { "app/__init__.py": "__path__ = extend_path(__path__, 'a')" },
      "import app.x",
      ["environment"],
    ],
    [
      "a folder that the build renames",
      { "setup.py": "setup(package_dir={'zork': 'lib'})" },
      "import zork",
      ["unknown"],
    ],
    ["a package inside another", { "apps/__init__.py": "", "apps/zork/__init__.py": "" }, "import zork", ["doubt"]],
    ["a path edit that has not run", {}, "def f(): sys.path.append(a)\nimport zork", ["undeclared_package"]],
    [
      "a fixture's path edit",
      { "conftest.py": "def tmp(mp): mp.syspath_prepend(a)" },
      "import zork",
      ["undeclared_package"],
    ],
    ["a path edit that has", {}, "def f(): sys.path.append(a)\nf()\nimport zork", ["doubt"]],
    [
      "a namespace shared with a dependency",
      { "requirements.txt": "acme-db", "src/acme/reports/__init__.py": "" },
      "import acme.db.x, acme.reports.x\nfrom acme import db, reports\nfrom acme.reports import y",
      ["declared", "unresolved_local", "declared", "lacks y"],
    ],
    [
      "a folder named as a dependency",
      { "requirements.txt": "zork", "zork/api.py": "" },
      "from zork.api import x",
      ["declared"],
    ],
    [
      "a settings folder named as a package",
      { "zork/zork.conf": "" },
      "from zork.client import x",
      ["undeclared_package"],
    ],
  ]);
});

describe("manifests", () => {
  test.each([
    ["pyproject.toml", "[project.optional-dependencies]\nx = [\"Zork_Kit[a]>=1; os_name == 'nt'\"]"],
    ["pyproject.toml", '[dependency-groups]\nx = [{ include-group = "y" }, "zork-kit"]'],
    ["pyproject.toml", '[tool.poetry.group.x.dependencies]\nzork-kit = "^1"'],
    ["pyproject.toml", '[tool.pdm.dev-dependencies]\nx = ["zork-kit"]'],
    ["pyproject.toml", '[tool.hatch.envs.x]\ndependencies = ["zork-kit"]'],
    ["requirements.txt", "\ufeff# pinned\r\nzork-kit==1 \\\r\n  --hash=sha256:a\r\n"],
    ["requirements/dev.in", "-e git+https://example.com/a.git#egg=zork-kit"],
    ["dev-requirements.txt", "git+https://example.com/zork-kit.git@main"],
    ["setup.py", "DEPS = ['zork-kit']\nsetup(install_requires=DEPS)"],
    ["setup.cfg", "[options]\ninstall_requires =\n    a\n    zork-kit>=1\n"],
    ["tox.ini", "[testenv]\ndeps =\n    py3: zork-kit\n"],
    ["Pipfile", '[dev-packages]\nzork-kit = "*"'],
    ["environment.yml", "dependencies:\n  - python=3.12\n  - pip:\n      - zork-kit==1"],
  ])("%s: %j", async (path, text) => expect(await judge({ [path]: text }, "import zork_kit")).toEqual(["declared"]));

  cases([
    ["inline metadata", {}, '# /// script\n# dependencies = ["zork"]\n# ///\nimport zork', ["declared"]],
    ["one that does not parse", { "pyproject.toml": "[project" }, "import zork", ["doubt"]],
    ["an install in a Dockerfile", { Dockerfile: "RUN pip install \\\n  zork" }, "import zork", ["environment"]],
  ]);
});

describe("dependencies", () => {
  cases([
    [
      "import names that differ",
      {
        "pyproject.toml": pyproject(
          "PyYAML",
          "beautifulsoup4",
          "scikit-learn",
          "opencv-python-headless",
          "PyJWT",
          "celery[redis]",
        ),
      },
      "import yaml, bs4, sklearn, cv2, jwt, redis",
      Array(6).fill("declared"),
    ],
    [
      "known packages, no lock",
      { "pyproject.toml": pyproject("flask") },
      "import yaml, flask_magic",
      ["doubt", "undeclared_package"],
    ],
    [
      "a lock that is behind",
      { "pyproject.toml": pyproject("flask"), "uv.lock": lock("app") },
      "import werkzeug",
      ["doubt"],
    ],
    ["an unknown package, no lock", { "pyproject.toml": pyproject("acme-tools") }, "import zork", ["doubt"]],
    [
      "a lock",
      { "pyproject.toml": pyproject("acme-widget-kit"), "uv.lock": lock("app", "acme-widget-kit", "idna") },
      "import idna, widget, lxml",
      ["transitive", "doubt", "undeclared_package"],
    ],
    [
      "installed metadata",
      {
        ...VENV,
        "pyproject.toml": pyproject("odd-name", "acme.db"),
        [`${SITE}/odd_name-1.dist-info/RECORD`]: "zork.py,,",
        [`${SITE}/acme_db-1.dist-info/RECORD`]: "acme/db/__init__.py,,",
        [`${SITE}/other-1.dist-info/RECORD`]: "quux/__init__.py,,",
        ...Object.fromEntries(
          ["zork.py", "acme/db/__init__.py", "quux/__init__.py"].map((path) => [`${SITE}/${path}`, ""]),
        ),
      },
      "import zork, acme.db, quux, acme.cache",
      ["declared", "declared", "transitive", "undeclared_package"],
    ],
    [
      "an install without the extras",
      {
        ...VENV,
        "pyproject.toml": `${pyproject("odd; os_name == 'nt'")}optional-dependencies.x = ["quux"]`,
        [`${SITE}/a.py`]: "",
      },
      "import zork",
      ["undeclared_package"],
    ],
    [
      "an old installed copy of the project",
      {
        ...VENV,
        ...APP,
        "pyproject.toml": pyproject(),
        [`${SITE}/app-1.dist-info/RECORD`]: "",
        [`${SITE}/app/__init__.py`]: "",
      },
      "import app.gone",
      ["unresolved_local"],
    ],
  ]);
});

test("finds the files that may import a module, through star exports too", async () => {
  const files = {
    "u/__init__.py": "from .length import *",
    "u/length.py": "",
    "trip.py": "from u import x",
    "b.py": "length = 1",
    "c.py": "from x import (  # :)\n  length,\n)",
  };
  const project = await makeRepo(files).project();
  expect(await project.possibleImporters(["u/length.py"])).toEqual(["c.py", "trip.py", "u/__init__.py"]);
});

describe("a package that writes to sys.modules", () => {
  const writing = (key) => ({ "app/__init__.py": `import sys\nsys.modules[${key}] = sys\n` });
  cases([
    ["may have any submodule, by a computed key", writing("prefix + 'extra'"), "import app.extra", ["environment"]],
    ["or by one under its own name", writing("'app.extra'"), "from .extra import a", ["environment"]],
    ["gains none by replacing another module", writing("'pdb'"), "import app.extra", ["unresolved_local"]],
  ]);
});
