import { lazy, memo } from "../../../core/memo";
import type { ResolverContext } from "../../language";
import { declaredModules } from "./ambient";
import { type Files, filesIn } from "./files";
import { lockedIn } from "./locks";
import { type Manifests, manifestsIn } from "./manifests";
import { type ToolSettings, toolSettingsIn } from "./tool-configs";
import { type Configs, configsIn } from "./tsconfig";

/** All that a snapshot says about where modules are. Each part is read when it is first needed, and once. */
export interface Layout extends ResolverContext {
  manifests: Manifests;
  configs: Configs;
  files: Files;
  tools(path: string): ToolSettings[];
  lockedIn(folder: string): Set<string> | undefined;
  declaredModules(): string[];
}

export function layoutOf(context: ResolverContext): Layout {
  const { snapshot } = context;
  const manifests = manifestsIn(snapshot);
  const files = filesIn(context, manifests);
  return {
    ...context,
    manifests,
    files,
    configs: configsIn(context, manifests),
    tools: toolSettingsIn(snapshot, files),
    lockedIn: memo((folder: string) => lockedIn(snapshot, folder)),
    declaredModules: lazy(() => declaredModules(snapshot)),
  };
}
