import { describe, expect, test } from "bun:test";
import { symlinkSync } from "node:fs";
import { makeRepo } from "../../support/repo";

const json = JSON.stringify;

function show(resolution) {
  if (resolution.status === "unknown") return resolution.doubt ? "doubt" : "unknown";
  return resolution.paths?.join(" ") ?? resolution.origin ?? resolution.subtype;
}

/** Checks what each specifier resolves to when `from` imports it. */
async function expectResolutions(files, expected, from = "src/main.ts", prepare = (_repo) => {}) {
  const source = Object.keys(expected).map((specifier) => `import ${json(specifier)};`);
  const repo = makeRepo({ "package.json": "{}", ...files }, { [from]: source.join("\n") });
  prepare(repo);
  const project = await repo.project();
  const answers = project
    .facts(from)
    .imports.map((imported) => [imported.specifier, show(project.resolve(from, imported))]);
  expect(Object.fromEntries(answers)).toEqual(expected);
}

const empty = (...paths) => Object.fromEntries(paths.map((path) => [path, ""]));

describe("resolving", () => {
  test("relative paths", () =>
    expectResolutions(
      empty("src/a.ts", "src/b/index.jsx", "src/c.ios.js", "src/d.svg", "src/e.test.ts", "src/index.ts", "lib/f.ts"),
      {
        "./a": "src/a.ts",
        "./a.js": "src/a.ts",
        "./A": "unresolved_local",
        "./b": "src/b/index.jsx",
        "./c": "src/c.ios.js",
        "./d.svg?raw": "src/d.svg",
        "./gone.svg": "unresolved_local",
        "./e": "unresolved_local",
        ".": "src/index.ts",
        "./linked/f": "unknown",
        "../../outside": "unknown",
        "./routeTree.gen": "environment",
      },
      "src/main.ts",
      ({ root }) => symlinkSync("../lib", `${root}/src/linked`),
    ));

  test("ignoring compiled files excuses only what is there or would be ignored as source", () =>
    expectResolutions(
      { ".gitignore": "*.js\ndist/\nsrc/version.ts\n", "src/built.js": "" },
      {
        "../dist/a.js": "environment",
        "./version": "environment",
        "./built": "environment",
        "./gone.js": "unresolved_local",
      },
    ));

  test("tsconfig paths, baseUrl and rootDirs, through extends and references", () =>
    expectResolutions(
      {
        "configs/base.json": `{ /* shared */ "compilerOptions": { "paths": { "@lib/*": ["../none/*", "../lib/*"], }, }, }`,
        "tsconfig.json": json({ references: [{ path: "./tsconfig.app.json" }], extends: "./tsconfig.json" }),
        "tsconfig.app.json": json({ extends: ["@tsconfig/strictest", "./configs/base"] }),
        "tsconfig.test.json": json({ compilerOptions: { baseUrl: "src", rootDirs: ["src", "made"] } }),
        ...empty("lib/a.ts", "src/parts/b.ts", "made/c.ts"),
      },
      {
        "@lib/a": "lib/a.ts",
        "@lib/gone": "unresolved_local",
        "parts/b": "src/parts/b.ts",
        "parts/gone": "unresolved_local",
        "./c": "made/c.ts",
        "@/gone": "unresolved_local",
        invented: "undeclared_package",
      },
    ));

  test("a package's own imports and exports", () =>
    expectResolutions(
      {
        "package.json": json({
          name: "own",
          imports: { "#:/*": "./src/*", "#dep": "dep" },
          exports: { "./a": { import: "./src/a.ts" } },
        }),
        "src/a.ts": "",
      },
      {
        "#:/a.js": "src/a.ts",
        "#:/gone.js": "unresolved_local",
        "#dep": "unknown",
        "own/a": "src/a.ts",
        "own/b": "unresolved_local",
      },
    ));

  test("workspaces, built or not", () =>
    expectResolutions(
      {
        "pnpm-workspace.yaml": "packages:\n  - packages/*\n",
        "packages/app/package.json": json({ dependencies: { "@x/core": "workspace:*", ui: "*", old: "^1.0.0" } }),
        "packages/core/package.json": json({ name: "@x/core", exports: { ".": "./dist/index.js" } }),
        "packages/core/tsconfig.json": json({ compilerOptions: { outDir: "dist", rootDir: "src" } }),
        "packages/widgets/package.json": json({ name: "ui", main: "dist/ui.js", dependencies: { hoisted: "1" } }),
        "packages/old/package.json": json({ name: "old", version: "2.0.0" }),
        "packages/core/src/index.ts": "",
      },
      {
        "@x/core": "packages/core/src/index.ts",
        "@x/core/deep": "unresolved_local",
        ui: "environment",
        old: "declared",
        hoisted: "transitive",
      },
      "packages/app/main.ts",
    ));

  test("a package that is built in two formats, outside any usual folder", () =>
    expectResolutions(
      {
        "package.json": json({ name: "kit", exports: { "./v2/*": { source: "./src/v2/*", default: "./v2/*" } } }),
        "src/v2/a.ts": "",
      },
      { "kit/v2/a.cjs": "environment", "kit/v2/b.cjs": "unresolved_local" },
    ));

  test("bundler aliases and virtual modules", () =>
    expectResolutions(
      {
        "vite.config.ts": `const alias = [{ find: "ui", replacement: resolve(__dirname, "src", "ui") }];
          export default { resolve: { alias }, plugins: [{ resolveId: (id) => id === "build-info" && id }] }`,
        "jest.config.js": `module.exports = { testEnvironment: "jsdom", moduleNameMapper: { "^~/(.*)$": "<rootDir>/src/$1" } }`,
        "types/shims.d.ts": `declare module "host/*"; declare module "*.svg";`,
        "index.html": `<script type="importmap">{ "imports": { "mapped": "https://example.com/m.js" } }</script>`,
        "deno.json": json({ imports: { "@std/assert": "jsr:@std/assert" } }),
        "src/ui/a.ts": "",
      },
      {
        "ui/a": "src/ui/a.ts",
        "ui/gone.svg": "unresolved_local",
        "~/ui/a": "src/ui/a.ts",
        "build-info": "environment",
        "virtual:pwa": "environment",
        "host/api": "environment",
        mapped: "environment",
        "@std/assert/equals": "environment",
        jsdom: "undeclared_package",
      },
    ));

  test("an ignore rule for one compiled file excuses it before it is built", () =>
    expectResolutions(
      { ".gitignore": "src/parser.js\n*.d.ts\n" },
      { "./parser": "environment", "./parser.js": "environment", "./gone": "unresolved_local" },
    ));

  test("a file under baseUrl does not hide a declared package", () =>
    expectResolutions(
      {
        "package.json": json({ dependencies: { redis: "4" } }),
        "jsconfig.json": json({ compilerOptions: { baseUrl: "src" } }),
        ...empty("src/redis.js", "src/own.js"),
      },
      { redis: "declared", own: "src/own.js" },
    ));

  test("a generated config may move a framework's alias", () =>
    expectResolutions(
      {
        "package.json": json({ dependencies: { nuxt: "4" } }),
        "tsconfig.json": json({ extends: "./.nuxt/tsconfig.json" }),
        "client/utils/a.ts": "",
      },
      { "~/utils/a": "unknown", "~/utils/gone": "unresolved_local", "#imports": "environment" },
    ));

  test("a computed alias leaves doubt", () =>
    expectResolutions(
      { "vite.config.js": "export default { resolve: { alias: makeAliases() } }", "src/widgets/a.js": "" },
      { "widgets/a": "doubt", invented: "undeclared_package" },
    ));

  test("frameworks", () =>
    expectResolutions(
      { "package.json": json({ devDependencies: { "@sveltejs/kit": "2" } }), "src/lib/a.ts": "" },
      {
        "$app/state": "environment",
        "./$types": "environment",
        "$lib/a": "src/lib/a.ts",
        "$lib/gone": "unresolved_local",
      },
    ));

  test("built-in and declared packages, with nothing to say what they pull in", () =>
    expectResolutions(
      {
        "package.json": json({
          dependencies: { express: "4", buffer: "6" },
          devDependencies: { "@types/estree": "1" },
        }),
      },
      {
        "fs/promises": "standard",
        "node:test": "standard",
        "node:invented": "undeclared_package",
        buffer: "declared",
        "express/lib/router": "declared",
        estree: "declared",
        debug: "doubt",
        ws: "doubt",
      },
    ));

  test.each([
    ["package-lock.json", json({ packages: { "node_modules/a": {}, "node_modules/a/node_modules/@s/b": {} } })],
    ["pnpm-lock.yaml", "packages:\n  a@1.0.0: {}\n  '@s/b@1.0.0': {}\n"],
    ["pnpm-lock.yaml", "packages:\n  /a/1.0.0: {}\n  /@s/b/1.0.0: {}\n"],
    [
      "yarn.lock",
      '# yarn lockfile v1\r\n\r\na@^1:\r\n  version "1"\r\n\r\n"@s/b@^1", "@s/b@^1.1":\r\n  version "1"\r\n',
    ],
    ["bun.lock", `{ "packages": { "a": [], "a/@s/b": [], }, }`],
    ["node_modules/@s/b/index.js", ""],
  ])("%s shows what is pulled in", (path, text) =>
    expectResolutions(
      {
        "package.json": json({ dependencies: { a: "1" } }),
        ".gitignore": "node_modules",
        [path]: text,
        ...(text ? {} : empty("node_modules/a/index.js")),
      },
      { "@s/b": "transitive", invented: "undeclared_package" },
    ),
  );
});

test("looking up names", async () => {
  const lines = {
    'import { deep } from "./barrel"': "found",
    'import { gone } from "./barrel"': "missing",
    'import barrel from "./barrel"': "missing",
    'import { any } from "./passes-on"': "unknown",
    'import { gone as g } from "./common.cjs"': "missing",
    'import { attached } from "./common.cjs"': "unknown",
    'import { Shape } from "./typed.js"': "unknown",
    'import Worker from "./leaf?worker"': "unknown",
    'import { glob } from "node:fs/promises"': "found",
    'import { exists } from "node:fs/promises"': "missing",
    'import { PathLike } from "node:fs"; let path: PathLike': "unknown",
    'import { FileReader } from "node:fs"; new FileReader()': "missing",
  };
  const project = await makeRepo({
    "barrel.ts": `export * from "./leaf"`,
    "leaf.ts": `export * from "./barrel"; export const deep = 1; export default 2`,
    "passes-on.ts": `export * from "package"`,
    "common.cjs": "exports.a = 1",
    "attach.cjs": `require("./common.cjs").attached = 1`,
    "typed.js": "/** @typedef {{}} Shape */ export {}",
    "main.ts": Object.keys(lines).join("\n"),
  }).project();
  const { imports } = project.facts("main.ts");
  expect(imports.map((imported) => project.lookup("main.ts", imported, imported.names[0].name).status)).toEqual(
    Object.values(lines),
  );
});

test("importers are found under every name that a file goes by", async () => {
  const importers = { "a.ts": "./lib/cart", "b.ts": "@shop", "lib/cart/c.ts": ".", "lib/cart/deep/d.ts": ".." };
  const project = await makeRepo({
    "tsconfig.json": json({ compilerOptions: { paths: { "@shop": ["./lib/cart/index.ts"] } } }),
    "lib/cart/index.ts": "",
    "other.ts": `import "./a"`,
    ...Object.fromEntries(Object.entries(importers).map(([path, specifier]) => [path, `import "${specifier}"`])),
  }).project();
  expect((await project.possibleImporters(["lib/cart/index.ts"])).sort()).toEqual(Object.keys(importers));
});
