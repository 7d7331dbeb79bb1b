import { fstatSync } from "node:fs";
import { codeOf } from "../core/errors";
import { unwritable } from "../core/files";
import { printable, toJson } from "../core/output";

// Asking `process.stdout` would cost several milliseconds.
const isTerminal = (descriptor: 1 | 2): boolean =>
  process.env.TERM !== "dumb" && fstatSync(descriptor).isCharacterDevice();

export const useColor = (noColor = false): boolean => !noColor && !process.env.NO_COLOR && isTerminal(1);

export const say = (text: string): void => console.log(printable(text));

/** Prints, as it is, what the user may be saving to a file. `console.log` would say nothing of a full disk. */
export async function deliver(text: string): Promise<void> {
  await Bun.write(Bun.stdout, `${text}\n`).catch((error: unknown) => {
    // A reader such as `head` has had all that it wants.
    if (codeOf(error) !== "EPIPE") throw unwritable("to standard output", error);
  });
}

export const sayJson = (value: unknown): Promise<void> => deliver(toJson(value));

/** Rows of cells, lined up. */
export function columns(rows: readonly string[][]): string {
  const widths = (rows[0] ?? []).map((_, at) => rows.reduce((most, row) => Math.max(most, row[at]?.length ?? 0), 0));
  const line = (row: string[]): string => row.map((cell, at) => cell.padEnd(widths[at] ?? 0)).join("  ");
  return rows.map((row) => line(row).trimEnd()).join("\n");
}

function logger(): import("consola").ConsolaInstance {
  const { createConsola } = require("consola") as typeof import("consola");
  return createConsola({ level: 3, stdout: process.stderr, formatOptions: { date: false } });
}

export const warn = (text: string): void => logger().warn("%s", printable(text));

interface Progress {
  update(doing: string): void;
  stop(): void;
}

const FRAMES = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";

/** One line on a terminal's stderr that says what long work is under way. Quick work shows nothing. */
function startProgress(): Progress {
  if (!isTerminal(2)) return { update() {}, stop() {} };
  const started = Date.now();
  let doing = "Working";
  let frame = 0;
  const draw = (line: string): void => void process.stderr.write(`\r\x1b[2K${line}`);
  const timer = setInterval(() => {
    const line = `${FRAMES[frame++ % FRAMES.length]} ${doing} (${Math.round((Date.now() - started) / 1000)} s)`;
    draw(Bun.sliceAnsi(line, 0, (process.stderr.columns || 80) - 1));
  }, 150);
  return {
    update(text) {
      doing = printable(text).replaceAll("\n", " ");
    },
    stop() {
      clearInterval(timer);
      if (frame > 0) draw("");
    },
  };
}

export async function withProgress<T>(work: (update: Progress["update"]) => Promise<T>): Promise<T> {
  const progress = startProgress();
  try {
    return await work(progress.update);
  } finally {
    progress.stop();
  }
}
