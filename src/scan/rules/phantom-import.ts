import { foldersAbove } from "../../core/paths";
import type { ScannedFile } from "../file";
import { importsOf, type ResolvedImport, severityOfMissing } from "../imports";
import { languagesOfManifest } from "../manifests";
import { roleOf } from "../role";
import { type Fault, inScripts, type Rule } from "../rule";

const DECLARE = "Check that the package is real and is the one you mean, then declare it; or use one that is declared.";

export const phantomImport: Rule = {
  name: "phantom_import",
  severity: "high",
  summary: "An import of a file or package that is not there",
  why: "Agents import modules that they meant to write, or packages that sound right. The code fails as it loads, and an invented package name is one that anybody can register.",
  limits:
    "The subtype is unresolved_local or undeclared_package. A package is medium when a declared one may provide it, and in an example that has no manifest of its own. Guarded imports, type-only imports of packages, fixtures and templates are left alone.",
  fix: "Correct the path, or add the missing module.",
  examples: {
    python: {
      beside: { "shop/__init__.py": "", "shop/prices.py": "VAT = 0.2" },
      bad: "from shop.pricing import VAT",
      good: "from shop.prices import VAT",
    },
    ...inScripts({
      beside: { "prices.js": "export const VAT = 0.2;" },
      bad: 'import { VAT } from "./pricing.js";',
      good: 'import { VAT } from "./prices.js";',
    }),
    go: {
      beside: { "go.mod": "module example.com/shop", "prices/prices.go": "package prices\n\nconst VAT = 0.2" },
      bad: 'package orders\n\nimport "example.com/shop/pricing"\n\nvar tax = pricing.VAT',
      good: 'package orders\n\nimport "example.com/shop/prices"\n\nvar tax = prices.VAT',
    },
  },
  looksAfar: true,
  check: (file) => importsOf(file).flatMap((resolved) => missingModule(file, resolved) ?? []),
};

/** An example without one may expect its reader to install more than the project does. */
function hasOwnManifest({ path, project }: ScannedFile): boolean {
  const folders = foldersAbove(path).filter((folder) => roleOf(`${folder}/`, project.snapshot.has) === "example");
  return folders.some((folder) => [...(project.snapshot.children(folder) ?? [])].some(languagesOfManifest));
}

export function missingModule(file: ScannedFile, { imported, resolution }: ResolvedImport): Fault | null {
  const { specifier, line, context } = imported;
  const place = { line, identity: specifier, evidence: { specifier } };
  if (resolution.status === "found") return null;
  const subtype = resolution.status === "missing" ? resolution.subtype : "undeclared_package";
  const detail = (resolution.status === "missing" ? resolution.detail : resolution.doubt)?.replace(/\.$/, "");
  const message = `"${specifier}" ${resolution.status === "missing" ? "cannot be imported" : "may not exist"}: ${detail}.`;
  if (subtype === "unresolved_local") return { ...place, subtype, message, severity: severityOfMissing(file, context) };
  if (detail === undefined || context === "type") return null;
  // Once a top-level module is deleted, its name looks like a package's.
  const earlier = file.baseProject?.resolve(file.path, imported);
  if (earlier && "paths" in earlier && !earlier.paths.some(file.project.snapshot.has)) {
    const removed = `"${specifier}" cannot be imported: the project no longer has it.`;
    return { ...place, subtype: "unresolved_local", message: removed, severity: severityOfMissing(file, context) };
  }
  const isProven = resolution.status === "missing" && (file.role !== "example" || hasOwnManifest(file));
  return { ...place, subtype, message, severity: isProven ? severityOfMissing(file, context) : "medium", fix: DECLARE };
}
