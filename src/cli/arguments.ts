import { usageError } from "../core/errors";
import type { Arg, Args, Values } from "./command";

export const HELP = Symbol("help");

export function unknownWord(kind: string, word: string, known: readonly string[], otherwise: string): Error {
  const guess = (require("../core/suggest") as typeof import("../core/suggest")).nearest(word, known);
  return usageError(`unknown ${kind} '${word}'`, guess ? `Did you mean '${guess}'?` : otherwise);
}

/** Reads a command line strictly: citty's own parser lets unknown flags through and drops repeated ones. */
export function parseArguments(name: string, args: Args, argv: string[]): Values<Args> | typeof HELP {
  const seeHelp = `Run \`shipmoor ${name} --help\`.`;
  const flags = new Map(Object.entries(args).filter(([, { type }]) => type !== "positional"));
  const given = new Map<string, string[]>();
  const positionals: string[] = [];

  const tokens = tokensOf(argv, flags);
  if (tokens.some((token) => token.kind === "option" && ["help", "h"].includes(token.name))) return HELP;
  for (const token of tokens) {
    if (token.kind === "positional") positionals.push(token.value);
    if (token.kind !== "option") continue;
    const flag = flags.get(token.name);
    if (!flag)
      throw unknownWord(
        "flag",
        token.rawName,
        [...flags.keys()].map((known) => `--${known}`),
        seeHelp,
      );
    const lacksValue = !token.value || (!token.inlineValue && /^--[\w-]+$/.test(token.value));
    if (flag.type === "boolean" ? token.inlineValue : lacksValue) {
      throw usageError(`${token.rawName} ${flag.type === "boolean" ? "takes no" : "needs a"} value`, seeHelp);
    }
    given.set(token.name, [...(given.get(token.name) ?? []), token.value ?? ""]);
  }

  const values = Object.entries(args).map(([key, arg]) => {
    if (arg.type !== "positional") return [key, valueFor(`--${key}`, arg, given.get(key) ?? [], seeHelp)];
    return [key, valueFor(key, arg, positionals.splice(0, arg.multiple ? Infinity : 1), seeHelp)];
  });
  if (positionals.length > 0) throw usageError(`unexpected argument '${positionals[0]}'`, seeHelp);
  return Object.fromEntries(values);
}

type Token =
  | { kind: "option"; name: string; rawName: string; value?: string; inlineValue?: boolean }
  | { kind: "positional"; value: string }
  | { kind: "option-terminator" };

function tokensOf(argv: string[], flags: Map<string, Arg>): Token[] {
  // Hooks pass no flags, and are spared the load.
  if (!argv.some((word) => word.startsWith("-"))) return argv.map((value) => ({ kind: "positional", value }));
  const { parseArgs } = require("node:util") as typeof import("node:util");
  const options = Object.fromEntries(
    [...flags].map(([flag, { type }]) => [flag, { type: type === "boolean" ? type : "string" } as const]),
  );
  return parseArgs({ args: argv, options, strict: false, tokens: true }).tokens;
}

function valueFor(label: string, arg: Arg, words: string[], seeHelp: string): unknown {
  if (arg.type === "boolean") return words.length > 0;
  if (arg.required && words.length === 0) throw usageError(`missing ${label}`, seeHelp);
  if (!arg.multiple && words.length > 1) throw usageError(`${label} was given twice`, "Give it once.");
  const { options } = arg;
  const values = options ? words.map((word) => word.toLowerCase()) : words;
  const wrong = values.find((value) => options && !options.includes(value));
  if (options && wrong !== undefined) throw unknownWord(label, wrong, options, `Use one of: ${options.join(", ")}.`);
  return arg.multiple ? values : values[0];
}
