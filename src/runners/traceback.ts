// The places in a runner's account of a failure.

import type { Test } from "../languages/code";
import type { Span } from "../languages/facts";
import type { Project } from "../languages/project";
import { contains } from "../languages/spans";

export function placesIn(message: string): { file: string; line: number }[] {
  const places = message.matchAll(/([^\s"'(:]+\.\w{1,4})(?::|", line )(\d+)/g);
  return [...places].map(([, file, line]) => ({ file: file as string, line: Number(line) }));
}

/** Runners print paths from the root, from a package or module, or as a bare file name. */
export const isSameFile = (printed: string, path: string): boolean =>
  `/${printed}`.endsWith(`/${path}`) || path.endsWith(`/${printed.replace(/^\.\//, "")}`);

export const linesIn = (message: string, path: string): number[] =>
  placesIn(message).flatMap(({ file, line }) => (isSameFile(file, path) ? line : []));

const holdsOneOf = (lines: readonly number[], { line, endLine }: Span): boolean =>
  lines.some((one) => line <= one && one <= endLine);

export const passesThrough = (message: string, path: string, span: Span): boolean =>
  holdsOneOf(linesIn(message, path), span);

/** Whether a failure arose in what runs around a test, and not in the test. Most runners report the two alike. */
export function failedInSetUp(project: Project, test: Test, message: string): boolean {
  const passedThrough = linesIn(message, test.path);
  if (passedThrough.length === 0 || holdsOneOf(passedThrough, test.span)) return false;
  const setUp = test.setup().map(({ line }) => line);
  return (project.facts(test.path)?.functions ?? []).some(
    ({ span }) => !contains(span, test.span) && holdsOneOf(setUp, span) && holdsOneOf(passedThrough, span),
  );
}
