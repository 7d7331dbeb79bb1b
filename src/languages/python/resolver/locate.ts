import { memo } from "../../../core/memo";
import { foldersAbove, inFolder, nameOf } from "../../../core/paths";
import type { Import } from "../../facts";
import type { ResolverContext } from "../../language";
import { absoluteLocator } from "./absolute";
import type { Declarations } from "./declared";
import { at, follow, type Location } from "./location";
import { hasSource, type Module, type Modules } from "./modules";
import { rootsIn } from "./roots";

export function locator(context: ResolverContext, modules: Modules, declarations: Declarations) {
  const roots = rootsIn(context.snapshot);
  const absolute = absoluteLocator(context, modules, roots, declarations);

  /** A namespace package can have a part under each `src` of a workspace. */
  function packageAt(from: string, folder: string): Module {
    const own = modules.packageAt(folder);
    if (hasSource(own)) return own;
    const sources = roots.far(from, nameOf(folder)).filter((root) => nameOf(root) === "src");
    return { ...own, folders: [...new Set([folder, ...sources.map((root) => inFolder(root, nameOf(folder)))])] };
  }

  function relative(from: string, { specifier }: Import): Location {
    const dotted = specifier.replace(/^\.+/, "");
    const folder = foldersAbove(from)[specifier.length - dotted.length - 1];
    // The repository may itself be checked out inside a package.
    if (folder === undefined) return at({ status: "unknown" });
    return follow(modules, [packageAt(from, folder)], dotted.split(".").filter(Boolean), specifier);
  }

  const ofFile = memo((from: string) =>
    memo((imported: Import) => (imported.specifier.startsWith(".") ? relative : absolute)(from, imported)),
  );
  return (from: string, imported: Import): Location => ofFile(from)(imported);
}
