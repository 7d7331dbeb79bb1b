import { nameOf } from "../core/paths";
import type { Env } from "../core/process";
import { goTest } from "./go/go-test";
import { gradle } from "./java/gradle";
import { maven } from "./java/maven";
import { bunTest } from "./javascript/bun-test";
import { jest } from "./javascript/jest";
import { mocha } from "./javascript/mocha";
import { nodeTest } from "./javascript/node-test";
import { vitest } from "./javascript/vitest";
import { django } from "./python/django";
import { pytest } from "./python/pytest";
import { unittest } from "./python/unittest";
import type { Invocation, Runner } from "./runner";
import { cargoTest } from "./rust/cargo-test";
import { nextest } from "./rust/nextest";

/** Within a language, the first that is detected wins. */
export const RUNNERS: readonly Runner[] = [
  pytest,
  django,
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

export const namesDependencies = (path: string): boolean => RUNNERS.some((runner) => runner.namesDependencies(path));
