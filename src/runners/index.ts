import { nameOf } from "../core/paths";
import type { Env } from "../core/process";
import { bunTest } from "./bun-test";
import { cargoTest } from "./cargo-test";
import { goTest } from "./go-test";
import { gradle } from "./gradle";
import { jest } from "./jest";
import { maven } from "./maven";
import { mocha } from "./mocha";
import { nextest } from "./nextest";
import { nodeTest } from "./node-test";
import { pytest } from "./pytest";
import type { Invocation, Runner } from "./runner";
import { unittest } from "./unittest";
import { vitest } from "./vitest";

/** Within a language, the first that is detected wins. */
export const RUNNERS: readonly Runner[] = [
  pytest,
  unittest,
  vitest,
  jest,
  mocha,
  nodeTest,
  bunTest,
  goTest,
  nextest,
  cargoTest,
  maven,
  gradle,
];

/** The runner that a command starts, once its launchers are taken off. */
export function invocationOf(
  argv: readonly string[],
  env: Env = {},
): { runner: Runner; invocation: Invocation } | null {
  for (const runner of RUNNERS) {
    const invocation = runner.invocation(argv, env);
    if (invocation) return { runner, invocation };
  }
  return null;
}

/** Whether a file holds nothing but a runner's configuration. */
export const isRunnerConfig = (path: string): boolean =>
  RUNNERS.some(({ configFiles }) => configFiles.test(nameOf(path)));
