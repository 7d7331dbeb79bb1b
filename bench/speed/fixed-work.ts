// The commands whose work is the same in any repository. Three are not here, since the network sets their time:
// `upgrade`, a managed edition's `login`, and `service serve`, which has a benchmark of its own.

import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { git } from "../support";
import { type Benchmark, remove, shellHook, shipmoor } from "./commands";
import { type Command, run, SCRATCH } from "./timing";

const cwd = join(SCRATCH, "bare");
const SERVICE = join(SCRATCH, "service");
const EMPTY_PROGRAM: Command = { title: "an empty Bun program", argv: [join(SCRATCH, "empty")] };

const typed = (line: string): Command => shipmoor(line, ...line.split(" "));

/** `command`, on what `first` leaves. */
const after = (first: Command, command: Command): Command => ({ ...command, before: () => void run(cwd, first) });

function installer(name: string): Command[] {
  const [install, uninstall] = [typed(`${name} install all`), typed(`${name} uninstall all`)];
  return [after(uninstall, install), after(install, uninstall)];
}

const service = (line: string, ...args: string[]): Command =>
  shipmoor(`service ${line}`, "service", ...line.split(" "), "--dir", SERVICE, ...args);

const EMAIL = ["--email", "bench@example.com"];

/** Each run needs a grant of its own to revoke. */
function revoke(): Command {
  const command = service("revoke", "ID");
  function before(): void {
    run(cwd, service("ci-token", ...EMAIL));
    const lastRow = Bun.spawnSync(service("grants").argv).stdout.toString().trim().split("\n").at(-1) ?? "";
    command.argv.splice(-1, 1, lastRow.split(" ")[0] ?? "");
  }
  return { ...command, before };
}

async function setUp(): Promise<void> {
  mkdirSync(cwd);
  git(cwd, "init", "--quiet");
  const entry = join(SCRATCH, "empty.ts");
  writeFileSync(entry, "");
  await Bun.build({ entrypoints: [entry], compile: { outfile: EMPTY_PROGRAM.argv[0] }, bytecode: true });
}

const SCAFFOLD = shipmoor("claim-check init", "claim-check", "init", "--intent-prompt", "Add up the values");

export const FIXED_WORK: Benchmark = {
  repository: "any",
  cwd,
  stages: [
    {
      setUp,
      yardstick: EMPTY_PROGRAM,
      commands: [
        ...["--version", "--help", "rules", "explain python.phantom_import", "completions bash"].map(typed),
        shellHook("shell hook, `ls tests`", cwd, "ls tests", "test_1.py"),
        shellHook("shell hook, `npm run build`", cwd, "npm run build", "built in 2s, 0 errors"),
        ...["harness", "skills"].flatMap(installer),
        ...["skills status", "harness mode feedback"].map(typed),
        { ...SCAFFOLD, before: remove(join(cwd, ".shipmoor")) },
        after(SCAFFOLD, typed("claim-check approve")),
        ...["login", "logout", "whoami", "auth status", "usage", "capabilities"].map(typed),
      ],
    },
    { yardstick: EMPTY_PROGRAM, commands: [{ ...service("init"), before: remove(SERVICE) }] },
    {
      setUp() {
        remove(SERVICE)();
        for (const command of [service("init"), service("account add", ...EMAIL)]) run(cwd, command);
      },
      yardstick: EMPTY_PROGRAM,
      commands: [
        service("account list"),
        service("license", ...EMAIL, "--plan", "ic"),
        service("ci-token", ...EMAIL),
        service("grants"),
        revoke(),
        service("key list"),
        { ...service("backup", "--to", join(SCRATCH, "backup")), before: remove(join(SCRATCH, "backup")) },
      ],
    },
  ],
};
