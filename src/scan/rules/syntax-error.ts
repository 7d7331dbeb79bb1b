import { foldersAbove, inFolder } from "../../core/paths";
import { languageIdOf, loadLanguage } from "../../languages/registry";
import { isSource, type ScannedFile } from "../file";
import { type Fault, inScripts, type Rule } from "../rule";

const MARKER = /^(?:(?:<{7}|>{7}|\|{7})(?: .*)?|={7})$/m;
/** The later sides of a conflict, with the markers that open and close them. */
const LATER_SIDES = /^(?:\|{7}|={7})(?: .*)?$[\s\S]*?^>{7}(?: .*)?$/gm;
const WHOLE_CONFLICT = /^<{7} .*$[\s\S]*?^={7}$[\s\S]*?^>{7} /m;
/** Other text, such as a guide to git or a patch, may hold markers on purpose. */
const STRUCTURED_TEXT =
  /\.(jsonc?|ya?ml|toml|ini|cfg|lock|mod|sum|s?css|html|vue|svelte|sql)$|requirements[\w-]*\.txt$/;
const STRIPS_TYPES = /\b(flow|babel|sucrase|react-native|react-scripts|expo|gatsby|parcel)\b/;

const conflict = (ours: string, theirs: string) => ({
  bad: `<<<<<<< HEAD\n${ours}\n=======\n${theirs}\n>>>>>>> raise-limit`,
  good: theirs,
});

export const syntaxError: Rule = {
  name: "syntax_error",
  severity: "high",
  summary: "Conflict markers, or a file that no longer parses",
  why: "Nothing in a file that does not parse can run. Half-applied edits and half-resolved merges leave such files behind.",
  limits:
    "It covers what a compiler refuses before anything runs, such as await in a plain Python function, or a script that declares a name twice. A new file that does not parse is medium. A failure that may be a gap in our grammar is listed as skipped and is no finding. Markers inside strings and comments, fixtures and templates are left alone.",
  fix: "Mend the syntax.",
  examples: {
    python: conflict("LIMIT = 10", "LIMIT = 20"),
    ...inScripts(conflict("export const limit = 10;", "export const limit = 20;")),
    go: {
      before: "package orders\n\nfunc Double(n int) int {\n\treturn n + n\n}",
      bad: "package orders\n\nfunc Double(n int) int {\n\treturn n * 2",
      good: "package orders\n\nfunc Double(n int) int {\n\treturn n * 2\n}",
    },
    text: conflict("limit: 10", "limit: 20"),
  },
  looksAfar: true,
  check(file) {
    if (file.role === "specimen") return [];
    const fault = leftConflict(file) ?? parseFailure(file);
    return fault ? [fault] : [];
  },
};

/** Markers in a string do the parser no harm, so taking them out changes nothing for it. */
function markersBreakParsing({ path, source, syntaxError: error }: ScannedFile): boolean {
  const language = languageIdOf(path);
  if (!error || !language || !MARKER.test(source)) return false;
  const blank = (text: string): string => text.replace(/.+/g, "");
  const oneSide = source.replace(LATER_SIDES, blank).replace(new RegExp(MARKER, "gm"), "");
  const left = loadLanguage(language).facts(path, oneSide).syntaxError;
  return left?.line !== error.line || left.message !== error.message;
}

function leftConflict(file: ScannedFile): Fault | null {
  const { path, source } = file;
  const isLeft = isSource(path) ? markersBreakParsing(file) : STRUCTURED_TEXT.test(path) && WHOLE_CONFLICT.test(source);
  if (!isLeft) return null;
  const opening = file.lines().findIndex((line) => line.startsWith("<<<<<<<"));
  return {
    line: 1 + (opening === -1 ? file.lines().findIndex((line) => MARKER.test(line)) : opening),
    subtype: "conflict_markers",
    message: "Merge conflict markers are left in the file.",
    fix: "Resolve the conflict and remove the markers.",
  };
}

/** Whether the project has a compiler that may take the types out of a JavaScript file. */
const mayStripTypes = ({ path, project: { snapshot } }: ScannedFile): boolean =>
  foldersAbove(path).some(
    (folder) =>
      snapshot.has(inFolder(folder, ".flowconfig")) ||
      STRIPS_TYPES.test(snapshot.text(inFolder(folder, "package.json")) ?? ""),
  );

function certainError(file: ScannedFile): Pick<Fault, "line" | "message"> | null {
  const error = file.syntaxError;
  if (error) return error.certain || (error.unlessFlow && !mayStripTypes(file)) ? error : null;
  // Go's grammar also takes fragments of files.
  return file.language === "go" && !file.package ? { line: 1, message: "it has no package clause" } : null;
}

function parseFailure(file: ScannedFile): Fault | null {
  const error = certainError(file);
  if (!error) return null;
  const before = file.before();
  // Without a version that parsed, it may be written in a dialect that we do not read.
  if (before && (before.syntaxError || certainError(before))) return null;
  return {
    line: error.line,
    subtype: "parse_failure",
    severity: before ? "high" : "medium",
    message: `The file ${before ? "no longer parses" : "does not parse"}: ${error.message.replace(/\.$/, "")}.`,
    // Keeps a break from being taken for one that moved here from a file that was broken before.
    identity: before ? "broken" : undefined,
  };
}
