// A scan of a real project, beside the checker that its users would otherwise run.

import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { git, sample, throwawayClone } from "../support";
import {
  type Benchmark,
  editHook,
  GIT_STATUS,
  gaveVerdict,
  remove,
  type Stage,
  settle,
  shipmoor,
  stopHook,
} from "./commands";
import type { Command } from "./timing";

const OTHER_FILES = 200;

const PEERS = [
  {
    extension: ".py",
    usualFile: "src/flask/app.py",
    addition: "\n\ndef added_by_benchmark(values):\n    return sorted(values)\n",
    withImport: "\n\nimport shlex\n\nADDED = shlex.quote('a b')\n",
    phantom: "\nfrom .no_such_module import thing\n",
    onEdit: (file: string) => ["ty", "check", file],
    onAll: ["ty", "check"],
  },
  {
    extension: ".ts",
    usualFile: "src/hono-base.ts",
    addition: "\nexport const addedByBenchmark = (values: number[]) => [...values].sort()\n",
    withImport: "\nimport { join } from 'node:path'\nexport const added = join('a', 'b')\n",
    phantom: "\nimport './no-such-module'\n",
    onEdit: () => ["fallow", "audit", "--base", "HEAD"],
    onAll: ["fallow", "dead-code", "--no-cache"],
  },
];

/** `git status` stands in for a peer that is not installed. */
const peerCommand = (argv: string[]): Command =>
  Bun.which(argv[0] as string) ? { title: argv.join(" "), argv, succeeded: gaveVerdict } : GIT_STATUS;

/** Null for a project in a language with no peer. */
export function onClone(clone: string): Benchmark | null {
  const cwd = throwawayClone(clone);
  const paths = git(cwd, "ls-files", "-z").split("\0");
  const [peer] = PEERS.map((each) => ({
    ...each,
    sources: paths.filter((path) => path.endsWith(each.extension)),
  })).sort((a, b) => b.sources.length - a.sources.length);
  const [picked, ...others] = sample(peer?.sources ?? [], OTHER_FILES + 1, "edits");
  if (!peer || !picked) return null;
  const file = paths.includes(peer.usualFile) ? peer.usualFile : picked;
  const rest = others.filter((path) => path !== file);

  const append = (edited: string[], text: string) => (): void => {
    for (const path of edited) appendFileSync(join(cwd, path), text);
  };
  const afterEditing = (title: string, edited: string[], text: string): Stage => ({
    setUp: append(edited, text),
    yardstick: peerCommand(peer.onEdit(file)),
    commands: [editHook(`edit hook, ${title}`, cwd, file), shipmoor(`scan FILE, ${title}`, "scan", "--changed", file)],
  });
  let sound = "";
  const withFault: Stage = {
    setUp() {
      sound = readFileSync(join(cwd, file), "utf8");
      append([file], peer.phantom)();
    },
    yardstick: peerCommand(peer.onEdit(file)),
    commands: [
      {
        ...editHook("edit hook, a fault to tell", cwd, file),
        // A finding is told once in a session.
        before: remove(join(cwd, ".shipmoor/harness/sessions")),
        succeeded: (_, stdout) => stdout.includes("phantom_import"),
      },
    ],
  };
  const stages = [
    {
      setUp: () => settle(cwd),
      yardstick: peerCommand(peer.onAll),
      commands: [{ ...shipmoor("scan --all", "scan", "--all"), succeeded: gaveVerdict }],
    },
    afterEditing("a new function", [file], peer.addition),
    afterEditing("a new import", [file], peer.withImport),
    withFault,
    {
      setUp() {
        writeFileSync(join(cwd, file), sound);
        append(rest.slice(0, 19), peer.addition)();
      },
      yardstick: editHook("the edit hook", cwd, file),
      commands: [stopHook("stop hook, 20 files changed", cwd, file)],
    },
    afterEditing(`${rest.length} other files changed`, rest.slice(19), peer.addition),
  ];
  return { repository: basename(clone), cwd, stages };
}
