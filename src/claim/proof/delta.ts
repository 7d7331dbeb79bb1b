import type { Change } from "../../change/change";
import { lazy } from "../../core/memo";
import { isStatePath } from "../../core/state";
import type { Code } from "../../languages/code";
import type { Declaration, Facts, FunctionFact, Span } from "../../languages/facts";
import { pairFunctions, pairUp } from "../../languages/pairing";
import { type Project, projectOf } from "../../languages/project";
import { languageIdOf } from "../../languages/registry";
import { contains } from "../../languages/spans";
import { isTestCode } from "../../languages/test-code";

export interface Changed<T> {
  path: string;
  item: T;
  how: "added" | "edited";
}

export interface ChangedFunction extends Changed<FunctionFact> {
  /** An edited function's text at base. */
  was?: string;
}

export interface ChangedDeclaration extends Changed<Declaration> {
  /** The tokens that an edit brought into it, such as a field's name. */
  gained?: ReadonlySet<string>;
}

/** What a change does to the product's code. Comments, layout and plain moves count for nothing. */
export interface Delta {
  functions: ChangedFunction[];
  declarations: ChangedDeclaration[];
  /** It edits values that existing code may read: a constant, a table, a top-level statement or a data file. */
  editsValues(): boolean;
  /** Every changed file that is not test code. */
  paths: string[];
  /** The source files whose code differs. */
  sourcePaths: string[];
}

export const addedNames = (changed: readonly Changed<{ name: string }>[]): ReadonlySet<string> =>
  new Set(changed.flatMap(({ item, how }) => (how === "added" && item.name) || []));

interface Version {
  facts: Facts;
  /** Most files of a large change are told apart by their text alone, and are never looked at so closely. */
  code(): Code;
}

const DATA_FILE = /\.(json|ya?ml|toml|csv|tsv|xml|ini|cfg|properties|sql|html|jinja2?|j2|tmpl|hbs|po)$/i;

function versionOf(project: Project, path: string | null): Version | null {
  const facts = path === null ? null : project.facts(path);
  return facts && { facts, code: () => project.code(facts.path) as Code };
}

/** The code of a span, less the named parts in it, which are compared on their own. */
function ownCode({ facts, code }: Version, span: Span, parts: readonly { span: Span }[] = facts.functions): string {
  const inner = parts.map((part) => part.span).filter((other) => other !== span && contains(span, other));
  return code().tokens(span, inner).join(" ");
}

const textOf = ({ facts }: Version, span: Span): string => facts.source.slice(span.start, span.end);

export async function deltaOf(change: Change): Promise<Delta> {
  const [base, head] = [projectOf(change.base), projectOf(change.head)];
  const product = change.files.filter(({ path }) => !isTestCode(path) && !isStatePath(path));
  const sources = product.filter(({ path }) => languageIdOf(path));
  await Promise.all([
    base.load(sources.flatMap(({ basePath }) => basePath ?? [])),
    head.load(sources.map(({ path }) => path)),
  ]);

  const files = sources.map(({ path, basePath }) =>
    compareFile(path, versionOf(base, basePath), versionOf(head, path)),
  );
  return {
    functions: [...files.flatMap(({ edited }) => edited), ...withoutMoved(files)],
    declarations: files.flatMap(({ declarations }) => declarations),
    editsValues: () =>
      product.some(({ path, status }) => status !== "deleted" && DATA_FILE.test(path)) ||
      files.some((file) => file.editsValues()),
    paths: product.map(({ path }) => path),
    sourcePaths: files.filter(({ differs }) => differs).map(({ path }) => path),
  };
}

interface Located {
  fn: FunctionFact;
  version: Version;
}

/** The added functions, less those that left one file and arrived unchanged in another. */
function withoutMoved(files: FileDelta[]): ChangedFunction[] {
  const removed = Map.groupBy(
    files.flatMap((file) => file.removed),
    ({ fn }) => fn.qualifiedName,
  );
  const codeOf = ({ fn, version }: Located): string => ownCode(version, fn.span, []);
  const isMoved = (now: Located): boolean =>
    removed.get(now.fn.qualifiedName)?.some((was) => codeOf(was) === codeOf(now)) ?? false;
  return files.flatMap(({ path, added }) =>
    added.filter((each) => !isMoved(each)).map(({ fn }) => ({ path, item: fn, how: "added" })),
  );
}

interface FileDelta {
  path: string;
  differs: boolean;
  edited: ChangedFunction[];
  added: Located[];
  removed: Located[];
  declarations: ChangedDeclaration[];
  editsValues(): boolean;
}

const NO_FUNCTIONS = { source: "", functions: [] };
const isProduct = ({ testOnly }: { testOnly?: boolean }): boolean => !testOnly;

function compareFile(path: string, base: Version | null, head: Version | null): FileDelta {
  const differ = (was: Span, now: Span): boolean =>
    !base || !head || (textOf(base, was) !== textOf(head, now) && ownCode(base, was) !== ownCode(head, now));
  const as =
    (how: "added" | "edited") =>
    <T>(item: T): Changed<T> => ({ path, item, how });

  const functions = pairFunctions(base?.facts ?? NO_FUNCTIONS, head?.facts ?? NO_FUNCTIONS);
  const edited = functions.pairs.filter((pair) => differ(pair.base.span, pair.head.span) && isProduct(pair.head));
  const canDisable = (fn: FunctionFact): boolean => isProduct(fn) && fn.body !== null;
  const added = functions.added.filter(canDisable);

  const declared = pairUp(base?.facts.declarations ?? [], head?.facts.declarations ?? [], (each) => each.qualifiedName);
  const tokensOf = (version: Version | null, { span }: Declaration) => new Set(version?.code().tokens(span));
  const redeclared = declared.pairs
    .filter((pair) => differ(pair.base.span, pair.head.span))
    .map((pair) => ({
      ...as("edited")(pair.head),
      gained: tokensOf(head, pair.head).difference(tokensOf(base, pair.base)),
    }));
  const declarations = [...redeclared, ...declared.added.map(as("added"))].filter(({ item }) => isProduct(item));

  const statementsDiffer = lazy(
    () => base !== null && head !== null && looseStatements(base) !== looseStatements(head),
  );
  const removed = [...functions.removed, ...declared.removed].some(isProduct);
  return {
    path,
    differs: !base || !head || removed || edited.length + added.length + declarations.length > 0 || statementsDiffer(),
    edited: edited
      .filter((pair) => canDisable(pair.head))
      .map((pair) => ({ ...as("edited")(pair.head), was: textOf(base as Version, pair.base.span) })),
    added: head ? added.map((fn) => ({ fn, version: head })) : [],
    removed: base ? functions.removed.map((fn) => ({ fn, version: base })) : [],
    declarations,
    editsValues: () => redeclared.some(({ item }) => isProduct(item)) || statementsDiffer(),
  };
}

/** The code that belongs to no function or declaration. */
function looseStatements(version: Version): string {
  const { source, functions, declarations } = version.facts;
  return ownCode(version, { start: 0, end: source.length, line: 1, endLine: 1 }, [...functions, ...declarations]);
}
