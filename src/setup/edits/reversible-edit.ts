// Adds something of ours to a user's file, so that taking it out again gives back the file's every byte.
//
// Removal works from the file alone, and so keeps later edits and works in a fresh clone. What it cannot know, such as
// that a list was there and empty, goes into a receipt. A receipt holds that difference only, never the file's content.

import { readFileSync, rmSync } from "node:fs";
import { diffChars } from "diff";
import { writeAtomic } from "../../core/files";
import { sha256 } from "../../core/hash";
import { pathInside, STATE_FOLDER, statePath } from "../../core/state";
import { openProjectFile } from "./project-file";

/** A missing file is "" to all three. */
export interface Addition {
  isIn(text: string): boolean;
  /** Brings it up to date if it is there already. */
  addTo(text: string): string;
  /** Gives "" when nothing of the user's is left. */
  removeFrom(text: string): string;
}

const VERSION = 1;

interface Receipt {
  version: typeof VERSION;
  /** The hash of the text that removal leaves. */
  bare: string;
  /** From that text to the original: characters to keep (positive), to drop (negative), or to insert. */
  steps: (number | string)[];
}

const receiptName = (name: string): string => `receipts/${sha256(name).slice(0, 16)}.json`;
const receiptPath = (root: string, name: string): string => pathInside(root, `${STATE_FOLDER}/${receiptName(name)}`);

function receiptFor(bare: string, original: string): Receipt {
  const steps = diffChars(bare, original).map(({ added, removed, value }) =>
    added ? value : removed ? -value.length : value.length,
  );
  return { version: VERSION, bare: sha256(bare), steps };
}

/** Null without a receipt for this very text. */
function originalOf(bare: string, path: string): string | null {
  try {
    const { version, steps, bare: hash }: Receipt = JSON.parse(readFileSync(path, "utf8"));
    if (version !== VERSION || hash !== sha256(bare)) return null;
    let at = 0;
    const parts = steps.map((step) => {
      if (typeof step === "string") return step;
      at += Math.abs(step);
      return step > 0 ? bare.slice(at - step, at) : "";
    });
    return parts.join("");
  } catch {
    return null;
  }
}

/** Returns whether the file changed. */
export function add(root: string, name: string, addition: Addition): boolean {
  const { text, save } = openProjectFile(root, name);
  const edited = addition.addTo(text ?? "");
  if (addition.isIn(text ?? "")) return save(edited);
  const bare = addition.removeFrom(edited);
  if (text === (bare || null)) rmSync(receiptPath(root, name), { force: true });
  else writeAtomic(statePath(root, receiptName(name)), JSON.stringify(receiptFor(bare, text ?? "")));
  return save(edited);
}

/** Returns whether the file changed. */
export function remove(root: string, name: string, addition: Addition): boolean {
  const { text, save } = openProjectFile(root, name);
  const receipt = receiptPath(root, name);
  const bare = text !== null && addition.isIn(text) ? addition.removeFrom(text) : null;
  if (bare !== null) save(originalOf(bare, receipt) ?? (bare || null));
  // Also when there was nothing to remove: an earlier run may have been killed just here.
  rmSync(receipt, { force: true });
  return bare !== null;
}
