// Keeps a scan to what an edit can have affected. In most edits that spares it the base's version of the file and
// every module that the file imports, which would be most of the work.

import type { Change, FileChange } from "../change/change";
import { memo } from "../core/memo";
import { type EditedLines, editedLines, removedLines, togglesCode } from "./edited-lines";
import type { ScannedFile } from "./file";
import type { FaultSighting, Inspector } from "./inspect";

/** Taking one of these away can change what an import on another line means. */
const GUARD =
  /\b(try|except|catch|suppress|hasattr|find_spec|importorskip|typeof|TYPE_CHECKING|version\w*|platform)\b|sys\.path|^# \/\/\/|^#\s+"|^# dependencies|\/\/go:build/;

/** `look`, blind in both versions of each file to what they share. `isExposed` files may have lost an import's target. */
export function focusOnEdits(
  change: Change,
  isExposed: (file: FileChange) => boolean,
  look: Inspector["look"],
): Inspector["look"] {
  const atHead = new Map(change.files.map((file) => [file.path, file]));
  const atBase = new Map(change.files.map((file) => [file.basePath, file]));

  return async (file) => {
    const changed = (file.project.snapshot === change.head ? atHead : atBase).get(file.path);
    const edit = changed?.basePath && file.language !== "text" ? editedLines(change, changed) : null;
    if (!changed || !edit || removedLines(edit).some(togglesCode)) return look(file);
    const keepsMeaning = !isExposed(changed) && !removedLines(edit).some((line) => GUARD.test(line));
    const sightings = await look(keepsMeaning ? withEditedImports(file, edit) : file);
    return sightings.filter((sighting) => !isInBothVersions(sighting, edit));
  };
}

/** The file with only the imports that the edit wrote, used or took out. */
function withEditedImports(file: ScannedFile, { surplus, seams }: EditedLines): ScannedFile {
  function isEdited({ line }: { line: number }): boolean {
    const [above, own = "", below] = [line - 2, line - 1, line].map((at) => file.lines()[at]);
    // An indented line takes its meaning from its place: a name can move from one import's list to another's.
    return surplus.has(own) || (/^\s/.test(own) && (seams.has(`${above}\n${own}`) || seams.has(`${own}\n${below}`)));
  }
  // A statement may name its module on a later line than its first.
  const quoted = new Set([...surplus.keys()].flatMap((line) => line.split(/["'`]/)));
  const imports = file.imports.filter(
    (imported) => isEdited(imported) || quoted.has(imported.specifier) || imported.names.some(isEdited),
  );
  return { ...file, imports };
}

const EDGE = "\0";

const withEdges = memo(({ before, after }: EditedLines) =>
  [before, after].map((text) => `\n${EDGE}\n${text}\n${EDGE}\n`),
);

/** Whether the fault, with the code above and below it, stands word for word in both versions, and as often. */
function isInBothVersions({ file, rule, fault }: FaultSighting, edit: EditedLines): boolean {
  if (rule.looksAfar) return false;
  // Whole lines only, with the file's two ends as lines of their own. A passage that could match a part of the other
  // version's would be dropped on one side alone, and the fault on the other would look new.
  const lines = [EDGE, ...file.lines(), EDGE];
  const above = lines.slice(0, fault.line).findLastIndex((line) => /^\s*[^\s#/]/.test(line));
  const passage = `\n${lines.slice(above, (fault.endLine ?? fault.line) + 2).join("\n")}\n`;
  const [inBase, atHead] = withEdges(edit).map((text) => text.split(passage).length);
  return inBase === atHead;
}
