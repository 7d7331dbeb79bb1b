import type { Change } from "../../../change/change";
import { memo } from "../../../core/memo";
import type { Step } from "../../../languages/code";
import type { FunctionFact } from "../../../languages/facts";
import { pairFunctions } from "../../../languages/pairing";
import { languageIdOf } from "../../../languages/registry";
import { editedLines } from "../../../scan/edited-lines";
import type { Comparison } from "../comparison";

export interface EditedFunction {
  path: string;
  fn: FunctionFact;
  steps(): Step[];
  /** Null for a new function. */
  before: { path: string; fn: FunctionFact; steps(): Step[] } | null;
}

/** The functions that a change adds or edits, in the files that `wanted` accepts. */
export function editedFunctions(comparison: Comparison, wanted: (path: string) => boolean): EditedFunction[] {
  return comparison.change.files.filter(({ path }) => wanted(path)).flatMap(({ path }) => editedIn(comparison)(path));
}

const filesByPath = memo(({ files }: Change) => new Map(files.map((file) => [file.path, file])));

const editedIn = memo(({ change, base, head }: Comparison) =>
  memo((path: string): EditedFunction[] => {
    const basePath = filesByPath(change).get(path)?.basePath ?? path;
    const [old, facts] = [base.facts(basePath) ?? { source: "", functions: [] }, head.facts(path)];
    if (!facts || facts.syntaxError) return [];
    const { pairs, added } = pairFunctions(old, facts);
    const text = (source: string, { span }: FunctionFact) => source.slice(span.start, span.end);
    const now = (fn: FunctionFact) => ({ path, fn, steps: () => head.code(path)?.steps(fn) ?? [] });
    const then = (fn: FunctionFact) => ({ path: basePath, fn, steps: () => base.code(basePath)?.steps(fn) ?? [] });
    return [
      ...added.map((fn) => ({ ...now(fn), before: null })),
      ...pairs
        .filter((pair) => text(old.source, pair.base) !== text(facts.source, pair.head))
        .map((pair) => ({ ...now(pair.head), before: then(pair.base) })),
    ];
  }),
);

/** Whether a line that the change wrote matches. It spares us the parsing of files that cannot matter to a rule. */
export function addsLine({ change }: Comparison, path: string, pattern: RegExp): boolean {
  const file = languageIdOf(path) && filesByPath(change).get(path);
  if (!file) return false;
  const { before, surplus } = editedLines(change, file);
  const matching = [...surplus].flatMap(([line, gained]) => (gained > 0 && pattern.test(line) ? line : []));
  const old = new Set(matching.length > 0 ? before.split("\n") : []);
  return matching.some((line) => !old.has(line));
}
