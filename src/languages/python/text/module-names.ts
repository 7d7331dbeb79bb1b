// Narrows the search for a module's members, such as `json.loads`. Each answer may hold too much, and never too little.

import { flatten, type Line } from "./layout";

export interface ModuleNames {
  /** The names that may stand for a module. */
  modules: ReadonlySet<string>;
  /** Those of them that may not mean the same throughout the file. */
  rebound: ReadonlySet<string>;
}

const IMPORTED = /\bimport\s[^;]*/g;
/** A name spelled as a class or a constant is no module. */
const MAY_BE_MODULE = /\b_*[a-z]\w*/g;
const DOCSTRING = /^r?"""(?:[^"]|"(?!""))*"""$/;
const BEFORE_DOT = /\b\w+(?=\.)/g;

const wordsImportedBy = (code: string): Set<string> => new Set(code.match(IMPORTED)?.join(" ").match(MAY_BE_MODULE));

export function moduleNamesIn(source: string, lines: Line[]): ModuleNames {
  const textOf = ({ start, end }: Line): string => source.slice(start, end);
  const isImport = (line: Line): boolean =>
    (line.word === "import" || line.word === "from") && !textOf(line).includes(";");
  const imports = lines.filter(isImport).map(textOf);
  const others = flatten(lines.filter((line) => !isImport(line))).map(textOf);
  const code = others.filter((text) => !DOCSTRING.test(text)).join(";");
  const local = wordsImportedBy(code);
  const modules = wordsImportedBy(imports.join(";"))
    .union(local)
    .intersection(new Set(code.match(BEFORE_DOT)));
  if (modules.size === 0) return { modules, rebound: modules };
  // To be bound, a name has to stand without a dot on either side.
  const bare = new RegExp(
    String.raw`(?<![\w."'])(?:${[...modules].join("|")})(?![\w.("'])|(?<=\b(?:def|class) +)\w+`,
    "g",
  );
  return { modules, rebound: modules.intersection(new Set(code.match(bare))) };
}
