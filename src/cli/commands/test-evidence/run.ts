import { realpathSync } from "node:fs";
import { relative } from "node:path";
import { locateInGit } from "../../../change/git";
import { EXIT } from "../../../core/errors";
import { printable } from "../../../core/output";
import { shellQuote } from "../../../core/text";
import { runAndRecord } from "../../../evidence/passed/run";
import { configAt, configOnDisk } from "../../../policy/config";
import { renderSections } from "../../../report/terminal";
import { passedRow } from "../../../report/test-evidence";
import { defineCommand } from "../../command";
import { JSON_ARG } from "../../flags/output";
import { sayJson, useColor } from "../../print";

const EXITS = { passed: EXIT.pass, partial: EXIT.pass, failed: EXIT.gate, not_checked: EXIT.inconclusive };
const LONGEST_LINE = 64 << 10;

/** Passes a program's output on in whole lines, so that a secret is never split across two maskings. */
function relay(print: (line: string) => void): (chunk?: Uint8Array) => void {
  const decoder = new TextDecoder();
  let held = "";
  return (chunk) => {
    held += decoder.decode(chunk, { stream: chunk !== undefined });
    const end = chunk && held.length < LONGEST_LINE ? held.lastIndexOf("\n") + 1 : held.length;
    if (end > 0) print(printable(Bun.stripANSI(held.slice(0, end)).replace(/\r\n?/g, "\n").replace(/\n$/, "")));
    held = held.slice(end);
  };
}

/** One word is a shell line. Several are a program and its arguments, after any `NAME=value`. */
const lineOf = (words: string[]): string =>
  words.length === 1
    ? (words[0] as string)
    : words
        .map((word) => word.replace(/^([A-Z_]\w*=)?(.*)$/s, (_, name = "", rest) => name + shellQuote(rest)))
        .join(" ");

export const command = defineCommand({
  args: {
    command: {
      type: "positional",
      multiple: true,
      description: "After --: the test command (default: tests.command, or as detected)",
    },
    config: { type: "string", valueHint: "PATH", description: "Use this config, trusted as given" },
    ...JSON_ARG,
  },
  async run({ command: words, config, json }) {
    const { repo } = await locateInGit(".");
    const toStderr = (text: string): void => console.error("%s", text);
    const streams = { stdout: relay(json ? toStderr : (text) => console.log("%s", text)), stderr: relay(toStderr) };
    const passed = await runAndRecord({
      repo,
      config: (config ? configAt(config) : configOnDisk(repo.root)).value,
      command: words.length > 0 ? { line: lineOf(words), cwd: realpathSync(".") } : undefined,
      onStart: ({ line, cwd }) => toStderr(printable(`${relative(repo.root, cwd)}$ ${line}`)),
      onOutput: (chunk, stream) => streams[stream](chunk),
    }).finally(() => {
      for (const flush of Object.values(streams)) flush();
    });
    const next = passed.status === "not_checked" && passed.next ? [passed.next] : [];
    if (json) await sayJson({ schema_version: "shipmoor.test-evidence-run.v1", passed });
    else console.log(`\n${renderSections([{ title: "Test evidence", rows: [passedRow(passed)] }], next, useColor())}`);
    return EXITS[passed.status];
  },
});
