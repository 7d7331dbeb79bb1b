import { expect, test } from "bun:test";
import { outdatedInstalls } from "../../src/trial/outdated";
import { makeRepo } from "../support/repo";

const INSTALLED = {
  "node_modules/ms/package.json": '{ "version": "2.1.3" }',
  ".venv/pyvenv.cfg": "",
  ".venv/lib/python3.12/site-packages/Free_Gun-1.5.0.dist-info/RECORD": "",
};
const node = (range) => ({ "web/package.json": JSON.stringify({ dependencies: { ms: range } }) });
const python = (line) => ({ "requirements.txt": `${line}\r\n` });

test.each([
  [node("^3.0.0"), ["ms 2.1.3"]],
  [node("~2.1.0"), []],
  [node("workspace:*"), []],
  [python("free-gun[x] >= 1.10, <2  # why"), ["free-gun 1.5.0"]],
  [python("free-gun==1.4"), ["free-gun 1.5.0"]],
  [python("free-gun==1.5"), []],
  [python('free-gun>=2 ; python_version > "4"'), []],
  [{ "pyproject.toml": '[project]\ndependencies = ["free.gun~=2.0"]\n' }, ["free-gun 1.5.0"]],
  [{ "README.md": "What was outdated before the change is not its doing." }, []],
])("%j", async (head, expected) => {
  const base = { ".gitignore": "node_modules\n.venv\n", ...node("^1.0.0"), ...python("free-gun==1.0") };
  const found = outdatedInstalls(await makeRepo(base, { ...INSTALLED, ...head }).change());
  expect(found.map(({ name, installed }) => `${name} ${installed}`)).toEqual(expected);
});
