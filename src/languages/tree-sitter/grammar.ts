import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import bash from "@ast-grep/lang-bash";
import go from "@ast-grep/lang-go";
import java from "@ast-grep/lang-java";
import python from "@ast-grep/lang-python";
import rust from "@ast-grep/lang-rust";
import { parse, parseAsync, registerDynamicLanguage, type SgNode } from "@ast-grep/napi";
import { writeAtomic } from "../../core/files";
import { lazy } from "../../core/memo";
import { cacheFolder } from "../../core/state";
import { VERSION } from "../../core/version";

const GRAMMARS = { bash, go, java, python, rust };
export type Grammar = keyof typeof GRAMMARS;

/** The system's loader cannot see inside our binary, so an embedded grammar is written out once. */
function onDisk(name: string, library: string, folder: () => string): string {
  if (!library.startsWith("/$bunfs/")) return library;
  const path = join(folder(), `${name}-${VERSION}-${Bun.file(library).size}.so`);
  if (!existsSync(path)) writeAtomic(path, readFileSync(library), 0o600);
  return path;
}

// ast-grep accepts one registration per process, so it has to name every grammar.
const register = lazy(() => {
  const folder = lazy(() => cacheFolder("grammars"));
  const entries = Object.entries(GRAMMARS).map(([name, grammar]) => [
    name,
    { ...grammar, libraryPath: onDisk(name, grammar.libraryPath, folder) },
  ]);
  registerDynamicLanguage(Object.fromEntries(entries));
});

export function parseTree(grammar: Grammar, source: string): SgNode {
  register();
  return parse(grammar, source).root();
}

export async function parseTreeAsync(grammar: Grammar, source: string): Promise<SgNode> {
  register();
  return (await parseAsync(grammar, source)).root();
}
