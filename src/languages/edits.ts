export interface TextEdit {
  start: number;
  end: number;
  text: string;
}

/** Applies edits given against the original text. An edit inside a range that another replaces is dropped. */
export function applyEdits(source: string, edits: readonly TextEdit[]): string {
  let result = "";
  let at = 0;
  const isInsertion = (edit: TextEdit): number => +(edit.start === edit.end);
  const ordered = edits.toSorted((a, b) => a.start - b.start || isInsertion(b) - isInsertion(a) || b.end - a.end);
  for (const edit of ordered) {
    if (edit.start < at && edit.end <= at) continue;
    result += source.slice(at, Math.max(at, edit.start)) + edit.text;
    at = edit.end;
  }
  return result + source.slice(at);
}

export const insertion = (at: number, text: string): TextEdit => ({ start: at, end: at, text });
