import { importsOf } from "../imports";
import { inScripts, type Rule } from "../rule";

export const undeclaredDependency: Rule = {
  name: "undeclared_dependency",
  severity: "medium",
  summary: "An import that works only because something else pulls the package in",
  why: "The package is locked or installed, but the project never asked for it. It goes away when another dependency drops it.",
  limits:
    "It needs a lock file or an install to go by. Type-only imports, guarded imports and examples are left alone.",
  fix: "Declare the package as a dependency.",
  examples: {
    python: {
      beside: {
        "pyproject.toml": '[project]\nname = "shop"\ndependencies = ["requests"]',
        "uv.lock": '[[package]]\nname = "requests"\n\n[[package]]\nname = "urllib3"',
      },
      bad: "import urllib3",
      good: "import requests",
    },
    ...inScripts({
      beside: {
        "package.json": '{ "dependencies": { "express": "5" } }',
        "package-lock.json":
          '{\n  "lockfileVersion": 3,\n  "packages": {\n    "node_modules/express": {},\n    "node_modules/qs": {}\n  }\n}',
      },
      bad: 'import qs from "qs";',
      good: 'import express from "express";',
    }),
  },
  reads: ["touched", "untouched"],
  looksAfar: true,
  check(file) {
    if (file.role === "example") return [];
    return importsOf(file).flatMap(({ imported: { specifier, line, context }, resolution }) => {
      if (context !== "plain" || !("package" in resolution)) return [];
      const source = specifier === resolution.package ? "is a package that" : `comes from ${resolution.package}, which`;
      return {
        line,
        message: `"${specifier}" ${source} the project does not declare.`,
        identity: resolution.package,
        evidence: { specifier, package: resolution.package },
      };
    });
  },
};
