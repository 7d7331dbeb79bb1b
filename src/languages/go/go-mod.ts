// go.mod and go.work, which share a syntax: https://go.dev/ref/mod#go-mod-file

export interface ModuleFile {
  /** Empty in a go.work. */
  module: string;
  /** From the `go` and `toolchain` lines, in that order. */
  versions: string[];
  requires: string[];
  /** A module's path, with the folder that stands in for it, or null when another module does. */
  replaces: Map<string, string | null>;
  uses: string[];
}

const TOKEN = /\/\/.*|"(?:\\.|[^"\\])*"|`[^`]*`|=>|[()]|(?:(?!\/\/|=>)[^\s()"`])+/g;

function wordsOf(line: string): string[] {
  const tokens = (line.match(TOKEN) ?? []).filter((token) => !token.startsWith("//"));
  return tokens.map((token) => (/^["`]/.test(token) ? token.slice(1, -1) : token));
}

/** Each directive as its verb and arguments, with blocks spread out. */
function directivesOf(text: string): string[][] {
  const directives: string[][] = [];
  let verb: string[] = [];
  for (const words of text.split("\n").map(wordsOf)) {
    if (words.at(-1) === ")") verb = [];
    else if (words.at(-1) === "(") verb = words.slice(0, 1);
    else if (words.length > 0) directives.push([...verb, ...words]);
  }
  return directives;
}

export function parseModuleFile(text: string): ModuleFile {
  const directives = directivesOf(text);
  const firstArguments = (wanted: string) =>
    directives.flatMap(([verb, first]) => (verb === wanted && first ? first : []));
  const replaces = new Map<string, string | null>();
  for (const [verb, path = "", ...rest] of directives) {
    // A module is followed by a version, and a folder is not.
    const [target, version] = rest.slice(rest.indexOf("=>") + 1);
    if (verb === "replace" && target) replaces.set(path, version ? null : target.replaceAll("\\", "/"));
  }
  return {
    module: firstArguments("module")[0] ?? "",
    versions: [...firstArguments("go"), ...firstArguments("toolchain")],
    requires: firstArguments("require"),
    replaces,
    uses: firstArguments("use"),
  };
}

/** The modules that a go.sum names. */
export const summedModules = (text: string): string[] => text.split("\n").flatMap((line) => wordsOf(line)[0] ?? []);
