import { posix } from "node:path";
import { makeRecipes } from "./make";
import { nxTasks, turboTasks } from "./monorepo";
import { packageScripts } from "./package-managers";
import type { ScriptReader } from "./script";
import { executableScript, SHELL, shellScript } from "./shell";

const READERS: [program: RegExp, ScriptReader][] = [
  [SHELL, shellScript],
  [/^(npm|pnpm|yarn|bun)$/, packageScripts],
  [/^g?make$/, makeRecipes],
  [/^turbo$/, turboTasks],
  [/^nx$/, nxTasks],
];

export const scriptsRunBy: ScriptReader = (launch, files) => {
  const name = posix.basename(launch.words[0] ?? "");
  return (READERS.find(([program]) => program.test(name))?.[1] ?? executableScript)(launch, files);
};
