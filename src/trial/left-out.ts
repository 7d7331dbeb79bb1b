// A test that misses something we left out of its copy says nothing about the code. This tells when that is so.

import type { Snapshot } from "../change/snapshot";
import { folderOf, nameOf } from "../core/paths";
import { buildScriptIn, manifestIn } from "../runners/javascript/shared";

/** A git-ignored file or folder that copies lack. */
export interface LeftOut {
  path: string;
  why: "built" | "large";
}

const NOT_THERE = /Cannot find|ENOENT|no such file|Failed to (load|resolve)|Could not resolve|does not exist/i;
const STARTS_PROGRAMS = /child_process|execa|subprocess|os\/exec/;

const pathsIn = (text: string): string[][] => (text.match(/[\w@./-]+/g) ?? []).map((path) => path.split("/"));

function isMissed(snapshot: Snapshot, { path }: LeftOut, message: string, testSource: string): boolean {
  const complaints = message.split("\n").filter((line) => NOT_THERE.test(line));
  const sought = complaints.map((line) => line.replace(/ imported from .*/, "")).join("\n");
  const namesIt = (text: string): boolean =>
    pathsIn(text).some((parts) => parts.length > 1 && parts.includes(nameOf(path)));
  const owner = manifestIn(snapshot, folderOf(path)).name;
  const namesPackage = owner !== undefined && new RegExp(`["'/]${RegExp.escape(owner)}["'/]`).test(sought);
  // A program that a test starts fails out of our sight.
  const literals = STARTS_PROGRAMS.test(testSource) ? (testSource.match(/["'`][\w.][\w./-]*["'`]/g) ?? []) : [];
  return namesIt(sought) || namesPackage || namesIt(literals.join(" "));
}

/** The advice for a failure that comes of something left out; null for any other. */
export function adviceOnLeftOut(
  snapshot: Snapshot,
  leftOut: readonly LeftOut[],
  message: string,
  testPath: string,
): string | null {
  const missed = leftOut.find((one) => isMissed(snapshot, one, message, snapshot.text(testPath) ?? ""));
  if (!missed) return null;
  const script = buildScriptIn(snapshot);
  const example = script ? `, perhaps to \`${script}\`` : "";
  return missed.why === "built"
    ? `${missed.path} is git-ignored build output, so the copy under test lacks it. Set build.command in .shipmoor.yaml${example}.`
    : `${missed.path} is git-ignored and too large to copy, so the copy under test lacks it. Reach it through a symlink or an absolute path.`;
}
