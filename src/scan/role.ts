import { folderOf, inFolder, nameOf } from "../core/paths";
import { isTestCode } from "../languages/test-code";

/**
 * What a file is for, which decides what is fair in it. A `specimen` is input for something else, such as a fixture or
 * a project template, and may be broken on purpose. An `example` is for reading, and leaves parts to the reader.
 */
export type Role = "product" | "test" | "example" | "specimen";

const FIXTURE = /(^|\/)(_*fixtures?_*|[\w-]+[_-]fixtures|test[_-]?data|__snapshots__)\//i;
const TEST_INPUT = /(^|\/)_*(tests?|specs?)_*\/(.*\/)?(data|cases|inputs?|resources|samples|invalid|broken)\//i;
/** These are also everyday words, which a product may name its own parts with. */
const EXPECTED_OUTPUT = /(^|\/)(snapshots|golden|baselines)\//i;
const FEATURE = /(^|\/)(src\/app|pages|routes|features)\//;
const VENDORED = /(^|\/)(_?vendor(ed)?|third[_-]party)\//;
const TEMPLATE_NAME = /\{\{|\{%|<%|\.(template|tmpl|tpl)\.\w+$/;
const TEMPLATE_FOLDER = /(^|\/)_*(templates?|template-[\w-]+|\w+[_-]template|boilerplate|skeleton)\//i;
/** Inside an application, "templates" holds working code: page layouts, emails. */
const APPLICATION = /(^|\/)(src|app|components)\//;
const EXAMPLE = /(^|\/)_*(examples?|samples?|demos?|docs?|docs_src|tutorials?|snippets|playgrounds?)\//i;
/** Built as part of the product, but holds only its tests' doubles. */
const TEST_SUPPORT = /(^|\/)(tests?|mocks?|fakes?)\/[^/]*\.go$|(^|[/_])(mock|fake)s?(_\w+)?\.go$/;
const GO_EXAMPLE = /(^|\/)_*examples?\//;

/** A Python package of helpers or a Django app, which only happens to have the name of a folder of specimens. */
function isWorkingPackage(path: string, has: (path: string) => boolean): boolean {
  const folder = folderOf(path);
  const proof = nameOf(folder) === "vendor" ? "apps.py" : "__init__.py";
  return /^(fixtures|templates|vendor)$/.test(nameOf(folder)) && has(inFolder(folder, proof));
}

function isSpecimen(path: string): boolean {
  if ([FIXTURE, TEST_INPUT, TEMPLATE_NAME].some((pattern) => pattern.test(path))) return true;
  if (EXPECTED_OUTPUT.test(path) && isTestCode(path)) return true;
  const above = (folder: RegExp): string | undefined => {
    const found = folder.exec(path);
    return found ? `${path.slice(0, found.index)}/` : undefined;
  };
  const [aboveVendored, aboveTemplates] = [above(VENDORED), above(TEMPLATE_FOLDER)];
  if (aboveVendored !== undefined && !FEATURE.test(aboveVendored)) return true;
  // A Go folder is a package that is built, whatever its name.
  return aboveTemplates !== undefined && !APPLICATION.test(aboveTemplates) && !path.endsWith(".go");
}

/** `has` says whether the project holds a file. */
export function roleOf(path: string, has: (path: string) => boolean): Role {
  const judged = isWorkingPackage(path, has) ? inFolder(folderOf(folderOf(path)), nameOf(path)) : path;
  if (isSpecimen(judged)) return "specimen";
  if (isTestCode(path) || TEST_SUPPORT.test(path)) return "test";
  const [outsideSources = ""] = path.split(/(?<=^|\/)(?:src|app|internal)\//);
  return (path.endsWith(".go") ? GO_EXAMPLE : EXAMPLE).test(outsideSources) ? "example" : "product";
}
