import { clip } from "../core/text";
import type { FileDiff, Row } from "./diff";
import { type Focus, rankByRelevance } from "./relevance";

/** Changed lines that a judge was not shown. */
export interface Omission {
  path: string;
  reason: string;
  /** How many, where the file could be read. */
  lines?: number;
}

export interface Excerpt {
  text: string;
  left_out: Omission[];
}

/** Adjacent rows of one file: the unit that is kept or cut. */
export interface Piece {
  file: FileDiff;
  /** The place in `file.rows` of the first. */
  start: number;
  rows: Row[];
  text: string;
}

/** Unchanged lines around each change: enough to hold most functions whole, or less when room is short. */
const WIDE_CONTEXT = 60;
const NARROW_CONTEXT = 6;
const PIECE_ROWS = 40;
const LINE_CHARS = 400;
const GAP = "...";

/** What a text adds to a request, which is JSON. */
export const sizeInRequest = (text: string): number => Buffer.byteLength(JSON.stringify(text));

const rowText = ({ mark, line, text }: Row): string => `${mark} ${line}| ${clip(text, LINE_CHARS)}`;

/** Paths are quoted, so that one with a line break in it cannot pass for more of the diff. */
const heading = ({ status, path, basePath }: FileDiff): string =>
  `FILE ${JSON.stringify(path)} (${status === "renamed" ? `renamed from ${JSON.stringify(basePath)}` : status})`;

function piecesOf(file: FileDiff, context: number): Piece[] {
  const shown = new Uint8Array(file.rows.length);
  for (const [at, { mark }] of file.rows.entries()) {
    if (mark !== " ") shown.fill(1, Math.max(0, at - context), at + context + 1);
  }
  const pieces: Piece[] = [];
  for (let start = shown.indexOf(1); start >= 0; ) {
    const length = shown.subarray(start, start + PIECE_ROWS).indexOf(0);
    const rows = file.rows.slice(start, start + (length < 0 ? PIECE_ROWS : length));
    pieces.push({ file, start, rows, text: rows.map(rowText).join("\n") });
    start = shown.indexOf(1, start + rows.length);
  }
  // A pure rename or an empty file has no lines, and is still part of the change.
  return pieces.length > 0 ? pieces : [{ file, start: 0, rows: [], text: "(no lines changed)" }];
}

function render(pieces: Piece[]): string {
  const files = [...Map.groupBy(pieces, ({ file }) => file)].map(([file, own]) => {
    let next = 0;
    const lines = own.flatMap(({ start, rows, text }) => {
      const gap = start > next ? [GAP] : [];
      next = start + rows.length;
      return [...gap, text];
    });
    return [heading(file), ...lines, ...(next < file.rows.length ? [GAP] : [])].join("\n");
  });
  return files.join("\n\n");
}

/** The most relevant pieces that fit, in their own order. */
function fitting(pieces: Piece[], ranked: Piece[], bytes: number): Piece[] {
  const kept = new Set<Piece>();
  const opened = new Set<FileDiff>();
  let room = bytes;
  for (const piece of ranked) {
    const frame = opened.has(piece.file) ? "" : `${heading(piece.file)}\n${GAP}\n\n`;
    const size = sizeInRequest(`${frame}${GAP}\n${piece.text}\n`);
    if (size > room) continue;
    room -= size;
    kept.add(piece);
    opened.add(piece.file);
  }
  return pieces.filter((piece) => kept.has(piece));
}

function cutFrom(files: FileDiff[], kept: Piece[]): Omission[] {
  const changedIn = (rows: Row[]): number => rows.filter(({ mark }) => mark !== " ").length;
  const shown = Map.groupBy(kept, ({ file }) => file);
  return files.flatMap((file) => {
    const lines = changedIn(file.rows) - changedIn(shown.get(file)?.flatMap(({ rows }) => rows) ?? []);
    return lines > 0 || !shown.has(file) ? [{ path: file.path, reason: "no room", lines }] : [];
  });
}

/** Prepares a diff once, and returns the function that fits it into `bytes` for one question. */
export function excerpter(diff: FileDiff[]): (focus: Focus, bytes: number) => Excerpt {
  const files = diff.filter(({ withheld }) => withheld === null);
  const withheld = diff.flatMap(({ path, withheld: reason }) => (reason === null ? [] : [{ path, reason }]));
  const whole = render(files.flatMap((file) => piecesOf(file, WIDE_CONTEXT)));
  const wholeSize = sizeInRequest(whole);
  const pieces = files.flatMap((file) => piecesOf(file, NARROW_CONTEXT));
  return (focus, bytes) => {
    if (wholeSize <= bytes) return { text: whole, left_out: withheld };
    const kept = fitting(pieces, rankByRelevance(pieces, focus), bytes);
    return { text: render(kept), left_out: [...cutFrom(files, kept), ...withheld] };
  };
}
