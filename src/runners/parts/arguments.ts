import type { Invocation, Option } from "../runner";

/** A runner's options, as lists of names with spaces between. Those that need no special care are left out. */
export interface Syntax {
  /** Take a value. */
  valued: string;
  /** Leave tests out. Dropped when we choose the tests. */
  filters: string;
  /** May leave tests out, but the tests may also need them: another config file, a project, a folder. */
  settings?: string;
  /** Make it run no tests. */
  idle: string;
  /** Takes "index/total". */
  shard?: string;
  /** Name a report file. */
  reports?: string;
  /** Would spoil a run that we read: reporters, watching, stopping early, rewriting snapshots. */
  spoilers: string;
  /** `valued` is the whole list: a word after any other option stands alone. */
  listsAllValued?: boolean;
  /** `-abc` is one option, not three. */
  longWithOneDash?: boolean;
}

const lists = (names: string | undefined, name: string): boolean =>
  (names ?? "").split(/\s+/).some((one) => one === name || name.startsWith(`${one}.`));

const LOOKS_LIKE_TARGET = /[/.*]|::|^(tests?|specs?|src|lib)$/;

/** Takes apart the words that follow `program`. */
export function readArguments(program: readonly string[], args: readonly string[], syntax: Syntax): Invocation {
  const options: Option[] = [];
  const targets: string[] = [];
  let guessed = false;
  const rest = [...args];
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    if (word === "--") continue;
    if (!word.startsWith("-") || word === "-") {
      targets.push(word);
      continue;
    }
    const option = optionOf(word, syntax, rest);
    const next = rest[0];
    if (option.value === null && next !== undefined && !next.startsWith("-")) {
      // A plugin's option may take a value. If that word was a target instead, the run was a subset.
      const mayTakeIt = !syntax.listsAllValued && option.name.startsWith("--") && !LOOKS_LIKE_TARGET.test(next);
      const takesIt = lists(syntax.valued, option.name);
      guessed ||= mayTakeIt && !takesIt && !/^(\d+|true|false)$/.test(next);
      if (takesIt || mayTakeIt) Object.assign(option, { value: rest.shift(), words: [...option.words, next] });
    }
    options.push(option);
  }
  const reports = valuesOf(options, syntax.reports).filter((path) => path.endsWith(".xml"));
  return { program: [...program], args: [...args], options, targets, reports, ...reach(options, syntax, guessed) };
}

/** The option that `word` starts with. The others of a cluster such as `-xvs` go back onto `rest`. */
function optionOf(word: string, syntax: Syntax, rest: string[]): Option {
  if (word.startsWith("--") || syntax.longWithOneDash) {
    const [name = word, ...value] = word.split("=");
    return { name, value: value.length > 0 ? value.join("=") : null, words: [word] };
  }
  const [name, tail] = [word.slice(0, 2), word.slice(2)];
  if (tail && lists(syntax.valued, name)) return { name, value: tail.replace(/^=/, ""), words: [word] };
  if (tail) rest.unshift(`-${tail}`);
  return { name, value: null, words: [name] };
}

function reach(options: Option[], syntax: Syntax, guessed: boolean): Pick<Invocation, "scope" | "shard"> {
  const has = (names: string | undefined): boolean =>
    options.some(({ name, value }) => lists(names, name) && value !== "false" && value !== "");
  if (has(syntax.idle)) return { scope: "none", shard: null };
  if (guessed || has(syntax.filters) || has(syntax.settings)) return { scope: "subset", shard: null };
  if (!has(syntax.shard)) return { scope: "whole", shard: null };
  const [, index, total] = /(\d+)\/(\d+)$/.exec(valuesOf(options, syntax.shard)[0] ?? "") ?? [];
  return { scope: "shard", shard: total ? { index: Number(index), total: Number(total) } : null };
}

export const valuesOf = (options: readonly Option[], names: string | undefined): string[] =>
  options.flatMap(({ name, value }) => (value !== null && lists(names, name) ? value : []));

/** The project's own options that can stay in a run of ours. `choosing`: we say which tests run. */
export function keptOptions({ options }: Invocation, syntax: Syntax, choosing: boolean): string[] {
  const dropped = [syntax.spoilers, syntax.reports, ...(choosing ? [syntax.filters, syntax.shard] : [])];
  return options.filter(({ name }) => !dropped.some((names) => lists(names, name))).flatMap(({ words }) => words);
}

/** The invocation, known for another reason to run less. */
export const narrowedTo = (invocation: Invocation, scope: "subset" | "none"): Invocation =>
  invocation.scope === "none" ? invocation : { ...invocation, scope, shard: null };

/** The invocation, with the reach and reports of the options that an environment variable adds to it. */
export function withAdded(invocation: Invocation, added: string | undefined, syntax: Syntax): Invocation {
  if (!added) return invocation;
  const { scope, shard, reports } = readArguments([], [...added.trim().split(/\s+/), ...invocation.args], syntax);
  return { ...invocation, scope, shard, reports };
}
