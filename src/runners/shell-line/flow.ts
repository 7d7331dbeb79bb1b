import type { Statement } from "../../languages/shell/script";

/** How a command's place in a line bears on whether it runs, and on what its exit code decides. */
export interface Flow {
  /** The line can succeed though this fails: `|| true`, a pipe, a later command, `!`. */
  masked: boolean;
  /** It may be passed over though nothing has failed: after `||` or `exit`, or inside `if`, `case` or a loop. */
  conditional: boolean;
  background: boolean;
}

interface Options {
  errexit: boolean;
  pipefail: boolean;
}

export function flowOf(statements: Statement[], at: number, { errexit, pipefail }: Options): Flow {
  let [start, end] = [at, at + 1];
  while (start > 0 && statements[start]?.joiner !== ";") start--;
  while (end < statements.length && statements[end]?.joiner !== ";") end++;
  const [before, after] = [statements.slice(start, at + 1), statements.slice(at + 1, end)];
  const background = statements[end - 1]?.background ?? false;
  const conditional = before.findLast(({ joiner }) => joiner !== "|")?.joiner === "||";

  const handler = after.find(({ joiner }) => joiner === "||");
  const next = statements[end];
  // `set -e` stops only for the last command of an && chain.
  const stops = errexit && !after.some(({ joiner }) => joiner === "&&");
  const lostInPipe = after[0]?.joiner === "|" && !pipefail && !(next && mentions(next, /PIPESTATUS/));
  const lostLater = handler ? !passesFailureOn(handler) : next !== undefined && !stops && !keepsStatus(next);
  const masked = background || lostInPipe || lostLater || (statements[at]?.negated ?? false);
  return { masked, conditional, background };
}

const mentions = ({ body }: Statement, pattern: RegExp): boolean => pattern.test(JSON.stringify(body));

function wordsOf({ body }: Statement): string[] {
  if (body.kind !== "command") return [];
  return body.words.map((word) => word.map((part) => (part.kind === "text" ? part.text : "$")).join(""));
}

/** `code=$?`, `exit $?` or `if [ $? … ]`: the script deals with the failure itself. Merely printing it does not. */
function keepsStatus(statement: Statement): boolean {
  const [name, code] = wordsOf(statement);
  if (name === "echo" || name === "printf") return false;
  return (name === "exit" && code === undefined) || mentions(statement, /"name":"\?"|\$\?|PIPESTATUS/);
}

/** What follows `||` fails in its turn, or notes the failure for later. */
function passesFailureOn(handler: Statement): boolean {
  const { body } = handler;
  if (body.kind !== "command") return body.statements.some(passesFailureOn);
  const [name, code] = wordsOf(handler);
  if (name === undefined) return body.assignments.length > 0;
  // `|| [ $? -eq 5 ]` forgives one code, and 1 is that of a failed test.
  if (name === "test")
    return mentions(handler, /\$\?\W* (-eq|==?) [2-9]/) || /^test \$ -eq [2-9]/.test(wordsOf(handler).join(" "));
  return name === "false" || ((name === "exit" || name === "return") && code !== "0");
}
