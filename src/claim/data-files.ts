import { parseAllDocuments } from "yaml";
import { messageOf } from "../core/errors";

/** Files that their tools read with comments and trailing commas allowed. */
const RELAXED_JSON =
  /\.jsonc$|(^|\/)(\.vscode|\.devcontainer|\.zed)\/|(^|\/)([jt]sconfig[^/]*|\.?devcontainer|\.eslintrc|\.babelrc|\.oxlintrc|\.markdownlint|tslint|deno|turbo|nx|rush|typedoc|biome|cspell|renovate|api-extractor|pyrightconfig|appsettings[^/]*|language-configuration)\.json$/;

export type DataFormat = "JSON" | "JSONC" | "YAML" | "TOML";

export function dataFormatOf(path: string): DataFormat | null {
  if (/\.jsonc?$/i.test(path)) return RELAXED_JSON.test(path) ? "JSONC" : "JSON";
  if (/\.ya?ml$/i.test(path)) return "YAML";
  return /\.toml$/i.test(path) ? "TOML" : null;
}

const PARSERS: Record<DataFormat, (text: string) => unknown> = {
  JSON: (text) => JSON.parse(text),
  JSONC: (text) => Bun.JSONC.parse(text),
  TOML: (text) => Bun.TOML.parse(text),
  YAML(text) {
    const [error] = parseAllDocuments(text, { uniqueKeys: false }).flatMap(({ errors }) => errors);
    if (error) throw error;
  },
};

/** Why the text does not parse, or null if it does. */
export function parseFault(format: DataFormat, text: string): string | null {
  try {
    PARSERS[format](text);
    return null;
  } catch (error) {
    return (messageOf(error).split("\n")[0] as string).replace(/:$/, "");
  }
}
