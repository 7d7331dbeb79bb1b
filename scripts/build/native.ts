// The parsers' own loaders search the disk at run time. These stand-ins name the files that one target needs.

import { dirname, join } from "node:path";
import type { BunPlugin } from "bun";
import { TARGETS, type Target } from "./targets";

export function nativeAddons(target: Target, packages: string): BunPlugin {
  const { addon, grammar } = TARGETS[target];
  const locate = (specifier: string): string => Bun.resolveSync(specifier, packages);
  const quoted = (specifier: string): string => JSON.stringify(locate(specifier));
  const oxcFolder = dirname(locate("oxc-parser"));
  const inOxc = (path: string): string => JSON.stringify(join(oxcFolder, path));
  const oxcAddon = quoted(`@oxc-parser/binding-${addon}`);

  const standIns: Record<string, string> = {
    "@ast-grep/napi": `
      export const { parse, parseAsync, registerDynamicLanguage } = require(${quoted(`@ast-grep/napi-${addon}`)});`,
    "oxc-parser": `
      import { parseSyncRaw } from ${inOxc("raw-transfer/eager.js")};
      import { wrap } from ${inOxc("wrap.js")};
      export { default as visitorKeys } from ${inOxc("generated/visit/keys.js")};
      const addon = require(${oxcAddon});
      export const parseSync = (path, source, options) =>
        options.rawTransfer ? parseSyncRaw(path, source, options) : wrap(addon.parseSync(path, source, options));`,
    // The next two stand in for what oxc's raw transfer imports.
    "../bindings.js": `
      export const { commitBuffer, createBuffer, parseRaw, parseRawSync, rawTransferSupported } = require(${oxcAddon});`,
    "node:module": `
      export const createRequire = () => (path) =>
        path.endsWith("/ts.js")
          ? require(${inOxc("generated/deserialize/ts.js")})
          : require(${inOxc("generated/deserialize/js.js")});`,
  };

  function grammarStandIn(name: string): string {
    const { extensions, languageSymbol, expandoChar } = require(locate(name));
    const library = join(dirname(locate(name)), `prebuilds/prebuild-${grammar}/parser.so`);
    return `
      import libraryPath from ${JSON.stringify(library)} with { type: "file" };
      export default { libraryPath, ...${JSON.stringify({ extensions, languageSymbol, expandoChar })} };`;
  }

  return {
    name: "native-addons",
    setup(build) {
      const namespace = "native";
      build.onResolve({ filter: /^(oxc-parser|@ast-grep\/(napi|lang-\w+))$/ }, ({ path }) => ({ path, namespace }));
      build.onResolve({ filter: /^(\.\.\/bindings\.js|node:module)$/ }, ({ path, importer }) =>
        importer.startsWith(oxcFolder) ? { path, namespace } : undefined,
      );
      build.onLoad({ filter: /./, namespace }, ({ path }) => ({
        contents: standIns[path] ?? grammarStandIn(path),
        loader: "js",
      }));
    },
  };
}
