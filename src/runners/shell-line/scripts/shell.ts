import { posix } from "node:path";
import { shellOptions, textAt } from "../state";
import type { ScriptReader } from "./script";

export const SHELL = /^(sh|bash|zsh|dash)$/;

/** `sh -c TEXT` and `sh FILE`. */
export const shellScript: ScriptReader = ({ words: [, ...args], folder }, { text }) => {
  const at = args.findIndex((arg, index) => !/^[-+]/.test(arg) && !/^[-+]\w*o$/.test(args[index - 1] ?? ""));
  const [flags, [operand, ...rest]] = [args.slice(0, at), args.slice(at)];
  if (at < 0 || operand === undefined || flags.includes("-n")) return null;
  const script = { ...shellOptions(flags), folder };
  if (flags.some((flag) => /^-\w*c/.test(flag))) return [{ ...script, source: operand }];
  const source = textAt(text, folder, operand);
  const env = { ...Object.fromEntries([operand, ...rest].entries()), "@": rest.join("\0"), "*": rest.join(" ") };
  return source === null ? null : [{ ...script, source, label: operand, env }];
};

/** A file of the project's whose `#!` line names a shell. */
export const executableScript: ScriptReader = (launch, files) => {
  const [program = ""] = launch.words;
  // The build tools' own launchers are runners, not scripts to read.
  if (!program.includes("/") || /\/(mvnw|gradlew)$|node_modules\/|\/usr\//.test(program)) return null;
  const [, shell = "", flags = ""] =
    /^#!\s*(?:\S*\/env +)?(\S+)(.*)/.exec(textAt(files.text, launch.folder, program) ?? "") ?? [];
  if (!SHELL.test(posix.basename(shell))) return null;
  return shellScript({ ...launch, words: [shell, ...(flags.match(/\S+/g) ?? []), ...launch.words] }, files);
};
