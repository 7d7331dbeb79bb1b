import type { ShellStep } from "./index";

/**
 * What a step that runs no tests may do to the evidence around it.
 * - `inert`: cannot fail, prints nothing that could pass for results, and leaves the project's files alone.
 * - `tool`: the same, but it may fail: a linter, a compiler, an installer.
 * - `echo`: prints its arguments.
 * - `prints`: may print anything, such as an old log.
 * - `edits`: changes the project's files.
 * - `unknown`: may do any of these.
 */
export type Effect = "inert" | "tool" | "echo" | "prints" | "edits" | "unknown";

/** Matched against the whole command, first match first. */
const EFFECTS: [Effect, RegExp][] = [
  ["inert", /^(true|:|sleep|wait|pwd|clear|umask|ulimit|hash|deactivate|)( |$)/],
  ["inert", /^(source|\.) \S*(\/activate|\/nvm\.sh|\.cargo\/env|\.env[\w.]*|\.(bash|zsh)rc|profile)$/],
  ["tool", /^\S+ (--version|-V|version)$|^(node|npm) -v$/],
  ["edits", / --(fix|write|apply|in-place)\b|^(sed|perl) (.* )?-\w*i|^(prettier|gofmt|goimports) (.* )?-w\b/],
  ["tool", /^(black|isort|prettier|ruff format|cargo fmt|gofmt|biome format|dprint) (.* )?(--check|--diff|-[lcd]\b)/],
  [
    "tool",
    /^(tsc|tsgo|vue-tsc|eslint|oxlint|xo|standard|tsd|mypy|pyright|flake8|pylint|staticcheck|golangci-lint)( |$)/,
  ],
  [
    "tool",
    /^(ruff check|biome (check|lint|ci)|go (vet|build|clean|env|list|mod download)|cargo (build|check|clippy|clean))( |$)/,
  ],
  ["tool", /^(pip3? install|uv (sync|venv|pip install)|poetry install|(npm|pnpm|yarn|bun) (ci|i|install))( |$)/],
  ["tool", /^(coverage (report|xml|html|erase|combine)|go tool cover|(nvm|fnm|conda) (use|activate))( |$)/],
  [
    "tool",
    /^(false|test|mkdir|which|command|type|ls|wc|nproc|venv)( |$)|^git (status|add|commit|push|rev-parse|diff --(stat|name-\w+))\b/,
  ],
  ["echo", /^echo( |$)/],
  [
    "prints",
    /^(cat|head|tail|grep|egrep|rg|sed|awk|printf|yes|jq|tac|sort|uniq|cut|tr|tee|less|more|date|base64)( |$)/,
  ],
  ["prints", /^git (diff|log|show|branch|grep)\b/],
  [
    "edits",
    /^(rm|mv|cp|touch|ln|chmod|patch|truncate|rsync|tar|unzip|git|black|isort|ruff format|(cargo|go) fmt)( |$)/,
  ],
];

export function effectOf({ argv }: ShellStep): Effect {
  const command = argv.join(" ");
  return EFFECTS.find(([, pattern]) => pattern.test(command))?.[0] ?? "unknown";
}

/**
 * How much of its input a step in a pipe lets through: `all`, its `end`, or `some` of its lines, each unchanged. Null
 * for one that may rewrite its input or add to it.
 */
export function passesOn({ argv, exact }: ShellStep, linesShown: number): "all" | "end" | "some" | null {
  const [name, ...args] = argv;
  const options = args.join(" ");
  if (!exact) return null;
  if (name === "tee" || (name === "cat" && options === "")) return "all";
  if (name === "head" || name === "tail") {
    const count = options === "" ? "10" : /^(?:-n ?|--lines[= ]|-)(\d+)$/.exec(options)?.[1];
    if (count === undefined) return null;
    // Agents trim the blank lines around what they report, so a few more lines than these may have gone by.
    return linesShown + 3 < Number(count) ? "all" : name === "tail" ? "end" : "some";
  }
  if (name !== "grep" && name !== "egrep") return null;
  const patterns = args.filter((arg) => !/^(-[EFiwv]+|-[ABC]?\d+|-[ABC]|\d+|--color=\w+|--line-buffered)$/.test(arg));
  return patterns.length === 1 && !patterns[0]?.startsWith("-") ? "some" : null;
}

/** The paths, as written, that a step's own arguments have it write or remove. Null when they are not that plain. */
export function pathsChangedBy({ argv: [name, ...args] }: ShellStep): string[] | null {
  return name === "tee" || name === "rm" || name === "rimraf" ? args.filter((arg) => !arg.startsWith("-")) : null;
}
