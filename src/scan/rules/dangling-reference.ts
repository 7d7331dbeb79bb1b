import type { Lookup, Resolution } from "../../languages/language";
import type { ScannedFile } from "../file";
import { undefinedNames } from "../go-package";
import { importsOf, type ResolvedImport } from "../imports";
import type { Fault, Rule } from "../rule";
import { missingModule } from "./phantom-import";
import { missingNames } from "./phantom-symbol";

const scriptExample = (extension: string) => ({
  beside: { [`invoice.${extension}`]: 'import { total } from "./orders.js";' },
  before: "export const total = (a, b) => a + b;",
  bad: "export const sum = (a, b) => a + b;",
  good: "export const sum = (a, b) => a + b;\nexport { sum as total };",
});

export const danglingReference: Rule = {
  name: "dangling_reference",
  severity: "high",
  summary: "The change removes something that an untouched file still imports",
  why: "An agent that moves or renames code updates the callers that it has seen. The others break, in files that the diff does not show.",
  limits:
    "It is reported at the importer, and follows re-exports, removed dependencies, removed aliases and the names that the files of a Go package share. It is medium if the import may have been broken already. Agent hooks hold it back until the agent stops.",
  fix: "Update this import, or put back what the change removed.",
  examples: {
    python: {
      beside: { "invoice.py": "from orders import total" },
      before: "def total(prices):\n    return sum(prices)",
      bad: "def order_total(prices):\n    return sum(prices)",
      good: "def order_total(prices):\n    return sum(prices)\n\n\ntotal = order_total",
    },
    typescript: scriptExample("ts"),
    javascript: scriptExample("js"),
    go: {
      beside: {
        "go.mod": "module example.com/shop",
        "invoice/invoice.go": 'package invoice\n\nimport "example.com/shop/orders"\n\nvar limit = orders.Max',
      },
      before: "package orders\n\nconst Max = 10",
      bad: "package orders\n\nconst MaxItems = 10",
      good: "package orders\n\nconst MaxItems = 10\n\nconst Max = MaxItems",
    },
  },
  reads: ["untouched"],
  looksAfar: true,
  check: (file) => [
    ...importsOf(file).flatMap((resolved) => faultsIn(file, resolved)),
    ...undefinedNames(file).map((fault) => ({
      ...fault,
      subtype: "removed_export",
      message: `This change breaks a file that it does not touch. ${fault.message}`,
      fix: "Update this use, or put back what the change removed.",
    })),
  ],
};

/** A phantom that is new in a file which nobody touched can only be the doing of a removal elsewhere. */
function faultsIn(file: ScannedFile, resolved: ResolvedImport): Fault[] {
  const { imported } = resolved;
  const blamed = ({ fix: _, ...fault }: Fault, subtype: string, atBase: Lookup | Resolution | undefined): Fault => ({
    ...fault,
    subtype,
    severity: atBase?.status === "found" ? fault.severity : "medium",
    message: `This change breaks an import in a file that it does not touch. ${fault.message}`,
  });
  const module = missingModule(file, resolved);
  if (module) {
    const subtype = module.subtype === "undeclared_package" ? "removed_dependency" : "removed_module";
    return [blamed(module, subtype, file.baseProject?.resolve(file.path, imported))];
  }
  return missingNames(file, resolved).map((fault) =>
    blamed(fault, "removed_export", file.baseProject?.lookup(file.path, imported, String(fault.evidence?.name))),
  );
}
