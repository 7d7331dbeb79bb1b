import { posix } from "node:path";
import { shellQuote } from "../../core/text";
import { makeRecipes } from "./make";
import { folderAt, folderHolding, type ReadText, shellOptions, textAt } from "./state";
import { type ProjectFiles, selectedPackages } from "./workspaces";
import type { Launch } from "./wrappers";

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
export function scriptsRunBy(launch: Launch, files: ProjectFiles): InnerScript[] | null {
  const { text } = files;
  const [program = "", ...args] = launch.words;
  const name = posix.basename(program);
  if (SHELL.test(name)) return shellScript(args, launch.folder, text);
  if (/^(npm|pnpm|yarn|bun)$/.test(name)) return packageScripts(name, args, launch.folder, files);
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

function packageScripts(
  manager: string,
  args: string[],
  from: string | null,
  files: ProjectFiles,
): InnerScript[] | null {
  const call = readCall(manager, args, from);
  if (!call) return null;
  const { folder, selectors } = call;
  if (!selectors) {
    const home = folder === from ? folderHolding(files.text, folder, "package.json") : folder;
    return scriptsOfPackage(manager, call, home, files.text);
  }
  const each = (selectedPackages(selectors, folder, files) ?? []).flatMap(
    (home) => scriptsOfPackage(manager, { ...call, folder: home }, home, files.text) ?? [],
  );
  // A package that lacks the script is passed over, and its name is not taken for a program's.
  const scripts = each.filter(({ label }) => label !== null || call.name === "exec" || manager === "yarn");
  return scripts.length > 0 ? scripts : null;
}

function scriptsOfPackage(
  manager: string,
  { name, passed, folder }: Call,
  home: string | null,
  text: ReadText,
): InnerScript[] | null {
  const scripts = scriptsIn(textAt(text, home, "package.json"));
  if (scripts === null) return null;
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
