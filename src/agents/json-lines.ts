import { closeSync, openSync, readSync } from "node:fs";
import { collectingEvery } from "../core/garbage";

/** Room for a prompt with a pasted image in it. */
export const MAX_LINE_BYTES = 8 << 20;
const READ_BYTES = 256 << 10;
const COLLECT_BYTES = 4 << 20;
const NEWLINE = 10;

/** Each line of a file, in a buffer that the next one reuses. A line over the limit comes as null. */
function* linesOf(path: string): Generator<Uint8Array | null> {
  const file = openSync(path, "r");
  try {
    const buffer = Buffer.allocUnsafe(MAX_LINE_BYTES + READ_BYTES);
    let held = 0;
    let tooLong = false;
    for (;;) {
      const filled = buffer.subarray(0, held + readSync(file, buffer, held, READ_BYTES, null));
      if (filled.length === held) return yield tooLong ? null : filled;
      let start = 0;
      for (let end = filled.indexOf(NEWLINE, held); end >= 0; end = filled.indexOf(NEWLINE, start)) {
        yield tooLong ? null : filled.subarray(start, end);
        tooLong = false;
        start = end + 1;
      }
      tooLong ||= filled.length - start > MAX_LINE_BYTES;
      held = tooLong ? 0 : filled.length - start;
      if (start > 0) filled.copy(buffer, 0, start, start + held);
    }
  } finally {
    closeSync(file);
  }
}

export const TOO_LONG = Symbol("too long");

/** The values of a JSON Lines file of any size. A line that does not parse, as one still being written, is passed over. */
export function* jsonLines(path: string): Generator<unknown> {
  const collect = collectingEvery(COLLECT_BYTES);
  for (const line of linesOf(path)) {
    collect(line?.length ?? 0);
    yield* line === null ? [TOO_LONG] : Bun.JSONL.parseChunk(line).values;
  }
}
