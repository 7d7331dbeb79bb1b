import { assignmentIn, folderAt, textAt, UNKNOWN } from "../state";
import type { InnerScript, ScriptReader } from "./script";

interface Rule {
  prerequisites: string;
  recipe: string[];
}

interface Makefile {
  variables: Map<string, string>;
  rules: Map<string, Rule>;
}

const MAX_EXPANSIONS = 500;

/** The recipe lines that `make` would run, prerequisites first. Null when it takes more than plain rules to tell. */
export const makeRecipes: ScriptReader = ({ words, env, folder }, { text }) => {
  const goals: string[] = [];
  const overrides = new Map<string, string>();
  let names = ["GNUmakefile", "makefile", "Makefile"];
  for (let at = 1; at < words.length; at++) {
    const word = words[at] as string;
    const assignment = assignmentIn(word);
    if (assignment) overrides.set(...assignment);
    else if (word === "-C") folder = folderAt(folder, words[++at] ?? "");
    else if (word === "-f") names = [words[++at] ?? ""];
    else if (word === "-j" && /^\d+$/.test(words[at + 1] ?? "")) at++;
    else if (!word.startsWith("-")) goals.push(word);
    else if (!/^(-[sBki]|-j\d*|--silent|--no-print-directory)$/.test(word)) return null;
  }
  const source = names.map((name) => textAt(text, folder, name)).find((found) => found !== null);
  if (source === undefined) return null;
  const { variables, rules } = readMakefile(source, env);
  const expand = expander(new Map([...variables, ...overrides]));
  if (goals.length === 0) goals.push([...rules.keys()].find((name) => !name.startsWith(".")) ?? "");
  if (!goals.every((goal) => rules.has(goal))) return null;

  // Make hands the variables of its command line, and any that the file exports, to each recipe.
  const exported = [...source.matchAll(/^export +(\w+)/gm)].map(([, name = ""]) => [name, expand(`$(${name})`)]);
  const recipeEnv = Object.fromEntries([...exported, ...overrides]);
  const made = new Set<string>();
  function recipesOf(target: string): InnerScript[] {
    const rule = made.has(target) ? undefined : rules.get(target);
    made.add(target);
    const own = (rule?.recipe ?? []).map((line) => {
      const [, marks = "", command = ""] = /^([\s@+-]*)(.*)$/s.exec(expand(line.replaceAll("$@", target))) ?? [];
      const masked = marks.includes("-") || words.includes("-i");
      return { source: command, label: `make ${target}`, folder, env: recipeEnv, masked };
    });
    return [...(expand(rule?.prerequisites ?? "").match(/\S+/g) ?? []).flatMap(recipesOf), ...own];
  }
  return goals.flatMap(recipesOf);
};

function readMakefile(source: string, env: Record<string, string>): Makefile {
  const variables = new Map(Object.entries({ MAKE: "make", CURDIR: ".", ...env }));
  const rules = new Map<string, Rule>();
  let current: Rule[] = [];
  let conditions = 0;
  for (const line of source.replace(/\\\n\s*/g, " ").split("\n")) {
    if (line.startsWith("\t")) {
      // Which arm of an `ifeq` applies is not worked out, so the shell is told that either might.
      for (const { recipe } of current)
        recipe.push(conditions > 0 ? `if :; then ${line.replace(/^[\s@+-]*/, "")}\nfi` : line);
      continue;
    }
    const bare = line.replace(/#.*/, "").trim();
    const [, name, operator, value = ""] = /^(?:(?:export|override) +)?([\w.-]+)\s*([:?+!]*)=\s*(.*)$/.exec(bare) ?? [];
    const [, targets, prerequisites = "", inline] = /^([^:=]+)::?([^;=]*)(?:;(.*))?$/.exec(bare) ?? [];
    if (/^ifn?(eq|def)\b/.test(bare)) conditions++;
    else if (bare === "endif") conditions--;
    else if (name) {
      const assigned = conditions > 0 || operator === "!" ? UNKNOWN : value;
      if (operator === "+") variables.set(name, `${variables.get(name) ?? ""} ${assigned}`);
      else if (operator !== "?" || !variables.has(name)) variables.set(name, assigned);
    } else if (targets) {
      current = (targets.match(/\S+/g) ?? []).map((target) => {
        const earlier = rules.get(target);
        const rule = {
          prerequisites: `${earlier?.prerequisites ?? ""} ${prerequisites}`,
          recipe: earlier?.recipe ?? [],
        };
        if (inline) rule.recipe.push(inline);
        rules.set(target, rule);
        return rule;
      });
    }
  }
  return { variables, rules };
}

function expander(variables: ReadonlyMap<string, string>): (text: string) => string {
  let budget = MAX_EXPANSIONS;
  const expand = (text: string): string =>
    text.replace(/\$(?:\$|[({]([\w.-]+)[)}]|\((?:[^()]|\([^()]*\))*\)|.)/g, (whole, name?: string) => {
      if (whole === "$$") return "$";
      return name && budget-- > 0 ? expand(variables.get(name) ?? "") : UNKNOWN;
    });
  return expand;
}
