import { posix } from "node:path";
import { foldersAbove } from "../../core/paths";
import type { Part, Statement, Word } from "../../languages/shell/script";

/** Stands in a word for a value that only running the line would tell. */
export const UNKNOWN = "\uFFFD";

/** What a shell remembers between commands. Fields are replaced, never edited, so a shallow copy is a subshell. */
export interface Shell {
  folder: string | null;
  inherited: Record<string, string | undefined>;
  env: Record<string, string>;
  functions: ReadonlyMap<string, Statement[]>;
  errexit: boolean;
  pipefail: boolean;
  /** An `exit` has been passed. */
  left: boolean;
}

export type ReadText = (path: string) => string | null;

const MAX_WORD = 64 << 10;

/** Where `path` leads from `folder`. Null when either is unknown. */
export function folderAt(folder: string | null, path: string): string | null {
  if (path.includes(UNKNOWN) || (folder === null && !path.startsWith("/"))) return null;
  const joined = posix.join(path.startsWith("/") ? "/" : (folder ?? ""), path).replace(/(?<=.)\/$/, "");
  return joined === "." ? "" : joined;
}

/** A file's text, where its place is known. */
export function textAt(text: ReadText, folder: string | null, path: string): string | null {
  const place = folderAt(folder, path);
  return place === null ? null : text(place);
}

/** The nearest of `folder` and those above it that holds a file of this name. */
export function folderHolding(text: ReadText, folder: string | null, name: string): string | null {
  if (folder === null) return null;
  return foldersAbove(`${folder}/${name}`).find((above) => textAt(text, above, name) !== null) ?? null;
}

export function expandWords(words: Word[], shell: Shell, text: ReadText, run: (inner: Statement[]) => void): string[] {
  function expandPart(part: Part): string {
    if (part.kind === "text") return part.text;
    if (part.kind === "variable") {
      return variable(shell, part.name) ?? part.fallback?.map(expandPart).join("") ?? UNKNOWN;
    }
    if (/^(\$\(|`)pwd[)`]$/.test(part.source)) return variable(shell, "PWD") ?? UNKNOWN;
    if (part.source === "$(git rev-parse --show-toplevel)")
      return folderHolding(text, shell.folder, ".git/HEAD") ?? UNKNOWN;
    // How a script finds its own folder.
    if (/^\$\(dirname "?\$(0|\{BASH_SOURCE\[0\]\})"?\)$/.test(part.source) && shell.env[0]) {
      return posix.dirname(shell.env[0]);
    }
    run(part.statements);
    return /^\$\{PIPESTATUS\[\d\]\}$/.test(part.source) ? "0" : UNKNOWN;
  }

  return words.flatMap((word) => {
    const [only] = word;
    const value = word.map(expandPart).join("");
    if (value.length > MAX_WORD) return UNKNOWN;
    if (word.some((part) => part.kind === "variable" && part.name === "@") && "@" in shell.env) {
      return value.split("\0").filter(Boolean);
    }
    return word.length === 1 && only?.kind === "variable" && !only.quoted ? value.split(/\s+/).filter(Boolean) : value;
  });
}

function variable({ env, inherited, folder }: Shell, name: string): string | undefined {
  if (name === "?") return "0";
  if (name === "PWD") return folder?.startsWith("/") ? folder : ".";
  const holder = [env, inherited].find((values) => Object.hasOwn(values, name));
  return holder?.[name];
}

/** Splits `NAME=value`. */
export function assignmentIn(word: string): [string, string] | null {
  const [, name, value = ""] = /^([A-Za-z_]\w*)=(.*)$/s.exec(word) ?? [];
  return name ? [name, value] : null;
}

/** Applies a command that only changes the shell itself. False for any other. */
export function runBuiltin([name, ...args]: string[], shell: Shell, conditional: boolean): boolean {
  switch (name) {
    case "cd":
    case "pushd": {
      const target = args.find((arg) => !/^-[LP-]$/.test(arg)) ?? "-";
      shell.folder = target === "-" || conditional ? null : folderAt(shell.folder, target);
      return true;
    }
    case "popd":
      shell.folder = null;
      return true;
    case "export":
    case "declare":
    case "local":
    case "readonly":
      shell.env = { ...shell.env, ...Object.fromEntries(args.map(assignmentIn).filter((pair) => pair !== null)) };
      return true;
    case "unset":
      shell.env = { ...shell.env, ...Object.fromEntries(args.map((arg) => [arg, ""])) };
      return true;
    case "set":
      Object.assign(shell, shellOptions(args));
      return true;
    case "exit":
      shell.left ||= !conditional;
      return true;
    default:
      return false;
  }
}

/** The options that we follow among the arguments of `set` or `sh`. */
export function shellOptions(args: string[]): Partial<Pick<Shell, "errexit" | "pipefail">> {
  const options: ReturnType<typeof shellOptions> = {};
  for (const [at, arg] of args.entries()) {
    if (/^[-+][a-z]*e[a-z]*$/.test(arg)) options.errexit = arg.startsWith("-");
    if (arg === "errexit" || arg === "pipefail") options[arg] = args[at - 1]?.startsWith("-") ?? false;
  }
  return options;
}
