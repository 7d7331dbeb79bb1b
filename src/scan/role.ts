import { isTestCode } from "../languages/test-code";

/**
 * What a file is for, which decides what is fair in it. A `specimen` is input for something else, such as a fixture or
 * a project template, and may be broken on purpose. An `example` is for reading, and leaves parts to the reader.
 */
export type Role = "product" | "test" | "example" | "specimen";

const FIXTURE = /(^|\/)(_*fixtures?_*|[\w-]+[_-]fixtures|test[_-]?data|__snapshots__|snapshots|golden|baselines)\//i;
const TEST_INPUT = /(^|\/)_*(tests?|specs?)_*\/(.*\/)?(data|cases|inputs?|resources|samples|invalid|broken)\//i;
const VENDORED = /(^|\/)(_?vendor(ed)?|third[_-]party)\//;
const TEMPLATE_NAME = /\{\{|\{%|<%|\.(template|tmpl|tpl)\.\w+$/;
const TEMPLATE_FOLDER = /(^|\/)_*(templates?|template-[\w-]+|\w+[_-]template|boilerplate|skeleton)\//i;
/** Inside an application, "templates" holds working code: page layouts, emails. */
const APPLICATION = /(^|\/)(src|app|components)\//;
const EXAMPLE = /(^|\/)_*(examples?|samples?|demos?|docs?|docs_src|tutorials?|snippets|playgrounds?)\//i;
/** Built as part of the product, but holds only its tests' doubles. */
const TEST_SUPPORT = /(^|\/)(tests?|mocks?|fakes?)\/[^/]*\.go$|(^|[/_])(mock|fake)s?(_\w+)?\.go$/;
const GO_EXAMPLE = /(^|\/)_*examples?\//;

export function roleOf(path: string): Role {
  // A Go folder is a package that is built, whatever its name.
  const isGo = path.endsWith(".go");
  if ([FIXTURE, TEST_INPUT, VENDORED, TEMPLATE_NAME].some((pattern) => pattern.test(path))) return "specimen";
  const templates = TEMPLATE_FOLDER.exec(path);
  if (templates && !APPLICATION.test(`${path.slice(0, templates.index)}/`) && !isGo) return "specimen";
  if (isTestCode(path) || TEST_SUPPORT.test(path)) return "test";
  const [outsideSources = ""] = path.split(/(?<=^|\/)(?:src|app|internal)\//);
  return (isGo ? GO_EXAMPLE : EXAMPLE).test(outsideSources) ? "example" : "product";
}
