import { posix } from "node:path";
import { shellQuote } from "../core/text";
import { makeRecipes } from "./shell-line-make";
import { folderAt, folderHolding, type ReadText, shellOptions, textAt } from "./shell-line-state";
import type { Launch } from "./shell-line-wrappers";

/** Shell text that a program hands to a new shell. */
export interface InnerScript {
  source: string;
  /** Its name, where the project defines it: "npm test". */
  label: string | null;
  folder: string | null;
  env?: Record<string, string>;
  /** The program goes on when it fails. */
  masked: boolean;
  errexit: boolean;
  pipefail: boolean;
}

const PLAIN = { label: null, masked: false, errexit: false, pipefail: false };
const SHELL = /^(sh|bash|zsh|dash)$/;

/** The scripts that a program would run, in order. Null for one that runs none that we can read. */
export function scriptsRunBy(launch: Launch, text: ReadText): InnerScript[] | null {
  const [program = "", ...args] = launch.words;
  const name = posix.basename(program);
  if (SHELL.test(name)) return shellScript(args, launch.folder, text);
  if (/^(npm|pnpm|yarn|bun)$/.test(name)) return packageScripts(name, args, launch.folder, text);
  if (/^g?make$/.test(name)) return makeRecipes(launch, text)?.map((recipe) => ({ ...PLAIN, ...recipe })) ?? null;
  // The build tools' own launchers are runners, not scripts to read.
  if (!program.includes("/") || /^(mvnw|gradlew)$/.test(name) || /node_modules\/|\/usr\//.test(program)) return null;
  const interpreter = /^#!\s*(?:\S*\/env +)?(\S+)(.*)/.exec(textAt(text, launch.folder, program) ?? "");
  if (!SHELL.test(posix.basename(interpreter?.[1] ?? ""))) return null;
  return shellScript([...(interpreter?.[2]?.match(/\S+/g) ?? []), program, ...args], launch.folder, text);
}

function shellScript(args: string[], folder: string | null, text: ReadText): InnerScript[] | null {
  const at = args.findIndex((arg, index) => !/^[-+]/.test(arg) && !/^[-+]\w*o$/.test(args[index - 1] ?? ""));
  const [flags, [operand, ...rest]] = [args.slice(0, at), args.slice(at)];
  if (at < 0 || operand === undefined || flags.includes("-n")) return null;
  const script = { ...PLAIN, ...shellOptions(flags), folder };
  if (flags.some((flag) => /^-\w*c/.test(flag))) return [{ ...script, source: operand }];
  const source = textAt(text, folder, operand);
  const env = { ...Object.fromEntries([operand, ...rest].entries()), "@": rest.join("\0"), "*": rest.join(" ") };
  return source === null ? null : [{ ...script, source, label: operand, env }];
}

const MOVES = /^(--prefix|-C|--dir|--cwd|-w|--workspace)$/;
const QUIET = /^(-s|--silent|-q|--quiet|--if-present|--no-color|--color|--loglevel=\w+|--bun)$/;
/** Commands of pnpm, yarn and bun that win over a script or a program of the same name. */
const OWN_COMMANDS = /^(install|i|ci|add|remove|update|upgrade|audit|publish|pack|link|init|why|list|ls|workspaces?)$/;

function packageScripts(manager: string, args: string[], from: string | null, text: ReadText): InnerScript[] | null {
  const operands: string[] = [];
  const passed: string[] = [];
  let folder = from;
  for (let at = 0; at < args.length; at++) {
    const arg = args[at] as string;
    const [option = "", attached] = arg.split("=");
    const named = operands.length > (/^run(-script)?$/.test(operands[0] ?? "") ? 1 : 0);
    if (arg === "--") passed.push(...args.slice(at + 1));
    if (arg === "--") break;
    // npm keeps every option before `--` for itself; the others hand over all that follows the script's name.
    if (named && (manager !== "npm" || !arg.startsWith("-"))) passed.push(arg);
    else if (!arg.startsWith("-")) operands.push(arg);
    else if (MOVES.test(option)) folder = folderAt(folder, attached ?? args[++at] ?? "");
    else if (!QUIET.test(arg) && (!named || /^(--workspaces|-?-ws)$/.test(option))) return null;
  }
  const name = scriptName(manager, operands);
  const home = folder === from ? folderHolding(text, folder, "package.json") : folder;
  const scripts = name === null ? null : scriptsIn(textAt(text, home, "package.json"));
  if (name === null || scripts === null) return null;

  const extra = passed.map(shellQuote);
  if (!scripts.has(name)) {
    const words = name === "exec" ? extra : [shellQuote(name), ...extra];
    return manager === "npm" || name === "test" ? null : [{ ...PLAIN, folder, source: words.join(" ") }];
  }
  return [`pre${name}`, name, `post${name}`].flatMap((each) => {
    const source = [scripts.get(each), ...(each === name ? extra : [])].join(" ");
    return scripts.has(each) ? { ...PLAIN, source, folder: home, label: `${manager} run ${each}` } : [];
  });
}

function scriptName(manager: string, [command, script]: string[]): string | null {
  if (command === "run" || command === "run-script") return script ?? null;
  if (command === undefined || OWN_COMMANDS.test(command)) return null;
  if (manager === "bun") return command === "test" || command === "build" ? null : command;
  if (/^(test|t|tst)$/.test(command)) return "test";
  return manager === "npm" ? null : command;
}

function scriptsIn(manifest: string | null): Map<string, string> | null {
  try {
    const entries = Object.entries(JSON.parse(manifest ?? "").scripts ?? {});
    return new Map(entries.filter((entry): entry is [string, string] => typeof entry[1] === "string"));
  } catch {
    return null;
  }
}
