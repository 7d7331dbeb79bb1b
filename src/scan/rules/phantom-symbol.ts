import type { ScannedFile } from "../file";
import { undefinedNames } from "../go-package";
import { importsOf, type ResolvedImport, severityOfMissing } from "../imports";
import { filesMentioning } from "../mentions";
import { type Fault, inScripts, type Rule } from "../rule";

const FIX = "Use a name that the module has, or add the missing one.";

export const phantomSymbol: Rule = {
  name: "phantom_symbol",
  severity: "high",
  summary: "A name that the imported module does not have",
  why: "Agents call helpers that they never wrote, and carry names over from other languages, such as json.parse in Python. The import or the call fails when it runs.",
  limits:
    "It checks the project's own modules and the Python and Node standard libraries, through star exports. In Go it also finds a call of a function that the file's own package lacks, and a use of a name that the package lost. A module that can make names at run time is left alone, and so is a guarded use.",
  fix: FIX,
  examples: {
    python: { bad: 'import json\n\norder = json.parse("{}")', good: 'import json\n\norder = json.loads("{}")' },
    ...inScripts({
      beside: { "prices.js": "export const VAT = 0.2;" },
      bad: 'import { VAT_RATE } from "./prices.js";',
      good: 'import { VAT } from "./prices.js";',
    }),
    go: {
      beside: { "go.mod": "module example.com/shop", "prices/prices.go": "package prices\n\nconst VAT = 0.2" },
      bad: 'package orders\n\nimport "example.com/shop/prices"\n\nvar tax = prices.VATRate',
      good: 'package orders\n\nimport "example.com/shop/prices"\n\nvar tax = prices.VAT',
    },
  },
  looksAfar: true,
  async check(file) {
    const faults = importsOf(file).flatMap((resolved) => missingNames(file, resolved));
    const supplied = await Promise.all(faults.map((fault) => isSetFromOutside(file, fault)));
    return [...faults.filter((_, at) => !supplied[at]), ...undefinedNames(file)];
  },
};

/** Python lets any file give a module a name: `config.verbose = True`. */
async function isSetFromOutside({ language, project }: ScannedFile, { evidence }: Fault): Promise<boolean> {
  if (language !== "python") return false;
  const target = `${evidence?.specifier}.${evidence?.name}`.split(".").slice(-2).join(".");
  return !target.startsWith(".") && (await filesMentioning(project, `${target} = `)).length > 0;
}

export function missingNames(file: ScannedFile, { imported, resolution }: ResolvedImport): Fault[] {
  if (resolution.status !== "found") return [];
  const { specifier } = imported;
  return imported.names.flatMap(({ name, line, context: own }) => {
    const context = own === "plain" ? imported.context : own;
    // Type stubs give the standard library names that it lacks at run time.
    if (context === "guarded" || (context === "type" && resolution.origin !== "project")) return [];
    const lookup = file.project.lookup(file.path, imported, name);
    if (lookup.status !== "missing") return [];
    const guess = (require("../../core/suggest") as typeof import("../../core/suggest")).nearest(name, lookup.known);
    return {
      line,
      severity: severityOfMissing(file, context),
      message: `"${specifier}" has no ${name === "default" ? "default export" : `"${name}"`}.`,
      fix: guess ? `Did you mean "${guess}"? ${FIX}` : FIX,
      identity: `${specifier}\0${name}`,
      evidence: { specifier, name },
    };
  });
}
