import { dirname, join } from "node:path";
import type { BunPlugin } from "bun";
import { TARGETS, type Target } from "./targets";

/** The parsers' own loaders search the disk at run time. This swaps each for the one file that the target needs. */
export function nativeAddons(target: Target, packages: string): BunPlugin {
  const { addon, grammar } = TARGETS[target];
  const locate = (specifier: string): string => Bun.resolveSync(specifier, packages);
  const quoted = (specifier: string): string => JSON.stringify(locate(specifier));

  function replacement(name: string): string {
    if (name === "@ast-grep/napi") {
      return `export const { parse, parseAsync, registerDynamicLanguage } = require(${quoted(`@ast-grep/napi-${addon}`)});`;
    }
    if (name === "oxc-parser") {
      return `
        import { wrap } from ${quoted("oxc-parser/src-js/wrap")};
        export { default as visitorKeys } from ${JSON.stringify(join(dirname(locate(name)), "generated/visit/keys.js"))};
        const binding = require(${quoted(`@oxc-parser/binding-${addon}`)});
        export const parseSync = (...args) => wrap(binding.parseSync(...args));
        export const parse = async (...args) => wrap(await binding.parse(...args));`;
    }
    const { extensions, languageSymbol, expandoChar } = require(locate(name));
    const library = join(dirname(locate(name)), `prebuilds/prebuild-${grammar}/parser.so`);
    return `
      import libraryPath from ${JSON.stringify(library)} with { type: "file" };
      export default { libraryPath, ...${JSON.stringify({ extensions, languageSymbol, expandoChar })} };`;
  }

  return {
    name: "native-addons",
    setup(build) {
      build.onResolve({ filter: /^(oxc-parser|@ast-grep\/(napi|lang-\w+))$/ }, ({ path }) => ({
        path,
        namespace: "native",
      }));
      build.onLoad({ filter: /./, namespace: "native" }, ({ path }) => ({ contents: replacement(path), loader: "js" }));
    },
  };
}
