// The scripts of `package.json`, as npm, pnpm, yarn and bun run them.

import { posix } from "node:path";
import { fieldsOf, parseFields } from "../../../core/fields";
import { shellQuote } from "../../../core/text";
import { folderAt, folderHolding, type ReadText, textAt } from "../state";
import type { InnerScript, ScriptReader } from "./script";
import { selectedPackages } from "./workspaces";

const MOVES = /^(--prefix|-C|--dir|--cwd)$/;
const SELECTS = /^(npm (-w|--workspace)|pnpm (-F|--filter))$/;
const EVERY_PACKAGE = /^(npm (--workspaces|-?-ws)|pnpm (-r|--recursive|--parallel))$/;
const QUIET =
  /^(-s|--silent|-q|--quiet|--if-present|--no-color|--color|--loglevel=\w+|--bun|--stream|--no-bail|--sequential|--workspace-concurrency=\d+)$/;
/** Commands of pnpm, yarn and bun that win over a script or a program of the same name. */
const OWN_COMMANDS = /^(install|i|ci|add|remove|update|upgrade|audit|publish|pack|link|init|why|list|ls|workspaces?)$/;

/** A package manager's command to run a script or a program. */
interface Call {
  name: string;
  /** The words that it hands on. */
  passed: string[];
  folder: string | null;
  /** The workspace's packages to run it in, where none means all. Null for just the one in `folder`. */
  selectors: string[] | null;
}

function readCall(manager: string, args: string[], from: string | null): Call | null {
  if (manager === "yarn" && args[0] === "workspace") {
    const call = readCall(manager, args.slice(2), from);
    return call && { ...call, selectors: args.slice(1, 2) };
  }
  const operands: string[] = [];
  const call: Omit<Call, "name"> = { passed: [], folder: from, selectors: null };
  for (let at = 0; at < args.length; at++) {
    const arg = args[at] as string;
    const [option = "", attached] = arg.split("=");
    const value = (): string => attached ?? args[++at] ?? "";
    const named = operands.length > (/^run(-script)?$/.test(operands[0] ?? "") ? 1 : 0);
    if (arg === "--") call.passed.push(...args.slice(at + 1));
    if (arg === "--") break;
    // npm keeps every option before `--` for itself; the others hand over all that follows the script's name.
    if (named && (manager !== "npm" || !arg.startsWith("-"))) call.passed.push(arg);
    else if (!arg.startsWith("-")) operands.push(arg);
    else if (MOVES.test(option)) call.folder = folderAt(call.folder, value());
    else if (SELECTS.test(`${manager} ${option}`)) call.selectors = [...(call.selectors ?? []), value()];
    else if (EVERY_PACKAGE.test(`${manager} ${arg}`)) call.selectors ??= [];
    else if (!QUIET.test(arg) && !named) return null;
  }
  const name = scriptName(manager, operands);
  return name === null ? null : { ...call, name };
}

export const packageScripts: ScriptReader = ({ words: [program = "", ...args], folder: from }, files) => {
  const manager = posix.basename(program);
  const call = readCall(manager, args, from);
  if (!call) return null;
  const { name, passed, folder, selectors } = call;
  const inPackage = (home: string | null) => scriptsOfPackage(manager, name, passed, home, files.text);
  /** Where there is no such script, all but npm start the program of that name. */
  function asProgram(place: string | null): InnerScript[] | null {
    const source = [...(name === "exec" ? [] : [name]), ...passed].map(shellQuote).join(" ");
    return manager === "npm" || name === "test" ? null : [{ folder: place, source }];
  }
  if (!selectors) {
    const home = folder === from ? folderHolding(files.text, folder, "package.json") : folder;
    return textAt(files.text, home, "package.json") === null ? null : (inPackage(home) ?? asProgram(folder));
  }
  // Among several packages, one that lacks the script is passed over.
  const mayBeProgram = name === "exec" || manager === "yarn";
  const scripts = (selectedPackages(selectors, folder, files) ?? []).flatMap(
    (home) => inPackage(home) ?? (mayBeProgram ? asProgram(home) : null) ?? [],
  );
  return scripts.length > 0 ? scripts : null;
};

/** One script of the package in `home`, with those that run before and after it. Null when it has none of that name. */
export function scriptsOfPackage(
  manager: string,
  name: string,
  passed: string[],
  home: string | null,
  text: ReadText,
): InnerScript[] | null {
  const scripts = fieldsOf(parseFields(textAt(text, home, "package.json"))?.scripts);
  if (typeof scripts[name] !== "string") return null;
  return [`pre${name}`, name, `post${name}`].flatMap((each) => {
    const script = scripts[each];
    const extra = each === name ? passed.map(shellQuote) : [];
    if (typeof script !== "string") return [];
    return { source: [script, ...extra].join(" "), folder: home, label: `${manager} run ${each}` };
  });
}

function scriptName(manager: string, [command, script]: string[]): string | null {
  if (command === "run" || command === "run-script") return script ?? null;
  if (command === undefined || OWN_COMMANDS.test(command)) return null;
  if (manager === "bun") return command === "test" || command === "build" ? null : command;
  if (/^(test|t|tst)$/.test(command)) return "test";
  return manager === "npm" ? null : command;
}
