// What the Java runners share.

import { existsSync } from "node:fs";
import { join } from "node:path";
import { nameOf } from "../../core/paths";
import type { Job, Runner, TestName, Wanted } from "../runner";

/** "adds(int, int)[2]" is the second row of `adds`. */
export function javaName(classname: string, name: string): TestName {
  const [, method = name, row] = /^([\p{L}\d_$]+)(?:\(.*?\)|\{.*?\})? ?(?:\[(.*)\].*)?$/su.exec(name) ?? [];
  return { module: classname.replaceAll("$", "."), names: method ? [method] : [], row };
}

export const JAVA = {
  languages: ["java"],
  testFiles: /(^|\/)src\/test\/.*\.java$/,
  sureTestFiles: /(\/Test[^/]*|Tests?|TestCase)\.java$/,
  lastWords: /^(\[INFO\] )?BUILD FAIL(URE|ED)/m,
  namesDependencies: (path) => /(^|\/)(pom\.xml|libs\.versions\.toml)$|\.gradle(\.kts)?$/.test(path),
  loadsEveryFile: true,
  junitName: ({ classname, name }) => javaName(classname, name),
} satisfies Partial<Runner>;

/** The class of a test as the JVM names it, without its package. */
export const classOf = ({ path, names }: Wanted): string =>
  names.slice(0, -1).join("$") || nameOf(path).replace(/\.java$/, "");

/** The invocation's program, through the project's wrapper script when that was asked for or the tool is not installed. */
export function javaProgram({ root, folder, invocation: { program }, env }: Job, wrapper: string): string[] {
  const [name = ""] = program;
  const wanted =
    name === wrapper || (program.length === 1 && !name.includes("/") && !Bun.which(name, { PATH: env.PATH }));
  return wanted && existsSync(join(root, folder, wrapper)) ? ["/bin/sh", wrapper] : program;
}
