import { shellQuote } from "../core/text";

export const SHELLS = ["bash", "zsh", "fish"] as const;

export interface Completable {
  /** One word, or two for a subcommand. */
  name: string;
  summary: string;
  /** What its positional arguments may be. */
  words: readonly string[];
  /** `values` is null for a switch, and empty where any text will do. */
  flags: { flag: string; description: string; values: readonly string[] | null }[];
}

const HELP: Completable["flags"][number] = { flag: "help", description: "Show help", values: null };

/** The commands, with the program itself and each group such as `harness`, and subcommands among their words. */
function withGroups(commands: readonly Completable[]): Completable[] {
  const names = [...new Set(commands.flatMap(({ name }) => [name.split(" ")[0] ?? "", name]))];
  const below = (parent: string): string[] =>
    names
      .map((name) => name.split(" "))
      .flatMap((words) => (words.slice(0, -1).join(" ") === parent ? words.slice(-1) : []));
  return ["", ...names].map((name) => {
    const { summary = "", words = [], flags = [] } = commands.find((command) => command.name === name) ?? {};
    return { name, summary, words: [...below(name), ...words], flags: [...flags, HELP] };
  });
}

/** Subcommands first, so that the longest name that fits is the one that matches. */
const longestFirst = (commands: Completable[]): Completable[] =>
  commands.toSorted((a, b) => b.name.length - a.name.length);

function bashCase({ name, words, flags }: Completable): string {
  const valued = flags.flatMap(({ flag, values }) =>
    values ? `--${flag}) words=${shellQuote(values.join(" "))} ;;` : [],
  );
  return `    ${name ? `${shellQuote(`${name} `)}*` : "''"})
      words=${shellQuote(words.join(" "))} flags=${shellQuote(flags.map(({ flag }) => `--${flag}`).join(" "))}
      case $previous in ${valued.join(" ")} *) ;; esac ;;`;
}

const bash = (commands: Completable[]): string => `_shipmoor() {
  local current=\${COMP_WORDS[COMP_CWORD]} previous=\${COMP_WORDS[COMP_CWORD-1]} typed='' words='' flags='' at
  for ((at = 1; at < COMP_CWORD; at++)); do typed+="\${COMP_WORDS[at]} "; done
  case $typed in
${longestFirst(commands).map(bashCase).join("\n")}
  esac
  [[ $current == -* ]] && words=$flags
  COMPREPLY=($(compgen -W "$words" -- "$current"))
}
complete -o default -F _shipmoor shipmoor`;

/** zsh runs bash's completions through a layer of its own. */
const zsh = (commands: Completable[]): string => `(( $+functions[compdef] )) || { autoload -Uz compinit && compinit; }
autoload -Uz bashcompinit && bashcompinit
${bash(commands)}`;

const fishQuote = (text: string): string => `'${text.replace(/['\\]/g, "\\$&")}'`;

function fish(commands: Completable[]): string {
  const lines = commands.flatMap(({ name, words, flags }) => {
    const start = `complete -c shipmoor -n ${fishQuote(`__shipmoor_in "${name}"`)}`;
    const summaryOf = (word: string): string =>
      commands.find((other) => other.name === `${name} ${word}`.trim())?.summary ?? "";
    return [
      ...words.map((word) => `${start}${name ? "" : " -f"} -a ${word} -d ${fishQuote(summaryOf(word))}`),
      ...flags.map(({ flag, description, values }) => {
        const takes = values?.length ? ` -x -a ${fishQuote(values.join(" "))}` : values ? " -r" : "";
        return `${start} -l ${flag}${takes} -d ${fishQuote(description)}`;
      }),
    ];
  });
  return `function __shipmoor_in
  set -l typed (commandline -opc)
  set -l name "$typed[2..3]"
  contains -- $name ${commands.map(({ name }) => fishQuote(name)).join(" ")}; or set name "$typed[2]"
  test "$name" = "$argv[1]"
end
${lines.join("\n")}`;
}

export const completionScript = (shell: (typeof SHELLS)[number], commands: readonly Completable[]): string =>
  ({ bash, zsh, fish })[shell](withGroups(commands));
