// Runs the scenario files in tests/cases against the built binary. Their format is in tests/cases/README.md.
import { expect, test } from "bun:test";
import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { BINARY, exec, makeRepo, scratchFolder } from "../support/repo";
import { CARGO, describeWith, GO, PYTEST } from "../support/toolchains";

const FOLDER = join(import.meta.dir, "../cases");

function parse(name) {
  const [top, ...rest] = readFileSync(join(FOLDER, name), "utf8").split(/^-- (base|head|gone|aux)\/(.+) --\n/m);
  const fields = [...top.matchAll(/^(\w+): (.*)$/gm)];
  const files = { base: {}, head: {}, gone: {}, aux: {} };
  for (let at = 0; at < rest.length; at += 3) files[rest[at]][rest[at + 1]] = rest[at + 2];
  return { name, files, all: (key) => fields.filter((field) => field[1] === key).map((field) => field[2]) };
}

function lay({ files }) {
  const [repo, aux, bin] = [makeRepo(), scratchFolder(), scratchFolder()];
  const fill = (text) => text.replaceAll("@REPO@", repo.root).replaceAll("@AUX@", aux);
  const filled = (side) => Object.fromEntries(Object.entries(files[side]).map(([name, text]) => [name, fill(text)]));
  repo.write(filled("base")).sh("git add -A; git commit -q --amend --allow-empty -m base");
  repo.write(Object.fromEntries(Object.keys(files.gone).map((name) => [name, null]))).write(filled("head"));
  for (const [name, text] of Object.entries(filled("aux"))) {
    exec(["mkdir", "-p", join(aux, name, "..")], { cwd: aux });
    writeFileSync(join(aux, name), text, { mode: text.startsWith("#!") ? 0o755 : 0o644 });
  }
  symlinkSync(BINARY, join(bin, "shipmoor"));
  const env = { PATH: `${bin}:${process.env.PATH}`, REPO: repo.root, AUX: aux, SHIPMOOR_HOME: scratchFolder() };
  return (line, stdin) => exec(["bash", "-c", line], { cwd: repo.root, env, stdin });
}

function play(scenario) {
  const sh = lay(scenario);
  const mustSucceed = (line) => {
    const { code, stdout, stderr } = sh(line);
    expect(code, `${line}\n${stdout}${stderr}`).toBe(0);
  };
  scenario.all("before").forEach(mustSucceed);
  const { code, stdout, stderr } = sh(scenario.all("run")[0]);
  expect(scenario.all("exit")[0].split(" "), stdout + stderr).toContain(String(code));
  for (const claim of scenario.all("jq")) {
    expect(exec(["jq", claim], { cwd: FOLDER, stdin: stdout }).stdout.trim(), `${claim}\n${stdout}`).toBe("true");
  }
  for (const pattern of scenario.all("stderr")) expect(stderr).toMatch(new RegExp(pattern));
  scenario.all("after").forEach(mustSucceed);
}

const TOOLCHAINS = { ".py": PYTEST, ".go": GO, ".rs": CARGO };

function probeFor({ files }) {
  const names = Object.keys({ ...files.base, ...files.head });
  const needed = Object.entries(TOOLCHAINS).filter(([ending]) => names.some((name) => name.endsWith(ending)));
  return ["jq --version", ...needed.map(([, probe]) => probe)].join(" && ");
}

const scenarios = [...new Bun.Glob("*/*.case").scanSync(FOLDER)].sort().map(parse);
for (const [probe, group] of Map.groupBy(scenarios, probeFor)) {
  describeWith(probe, "scenarios", () => {
    for (const scenario of group) test(`${scenario.name}: ${scenario.all("about")[0]}`, () => play(scenario));
  });
}
