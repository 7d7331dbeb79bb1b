import { resolve } from "node:path";
import { operationalError, usageError } from "../../core/errors";
import { appendOutput, canWrite, isStream, writeOutput } from "../../core/files";
import { toJson } from "../../core/output";
import { jsonOf, type Report } from "../../report/model";
import { renderHuman, renderTerse } from "../../report/terminal";
import type { Args, Values } from "../command";
import { deliver, useColor } from "../print";

export const JSON_ARG = { json: { type: "boolean", description: "Print JSON" } } as const satisfies Args;

export const OUTPUT_ARGS = {
  ...JSON_ARG,
  sarif: { type: "boolean", description: "Print SARIF 2.1.0" },
  terse: { type: "boolean", description: "Print the verdict and one line per problem" },
  output: { type: "string", valueHint: "PATH", description: "Write the report to a file" },
  "markdown-summary": { type: "string", valueHint: "PATH", description: "Also write a Markdown summary" },
  "no-color": { type: "boolean", description: "Print without colour" },
} as const satisfies Args;

/** GitHub makes this file, and other commands of the step add to it too. */
const isStepSummary = (path: string): boolean => path === process.env.GITHUB_STEP_SUMMARY;

/** Refuses the files that a command is to write, before time is spent. Returns those that are not streams. */
export function checkedOutputs(paths: (string | undefined)[]): string[] {
  const files = paths.filter((path) => path !== undefined).filter((path) => !isStream(path));
  const closed = files.find((path) => !isStepSummary(path) && !canWrite(path));
  if (closed) throw operationalError(`cannot write ${closed}`, "Name a file, in a folder that is writable.");
  const twice = files.find((path, at) => files.slice(0, at).some((other) => resolve(other) === resolve(path)));
  if (twice) throw usageError(`two outputs would be written to ${twice}`, "Give each a file of its own.");
  return files;
}

/** Checks the output flags before any work is done, and returns the function that delivers a report and its exit code. */
export function emitterFor(flags: Values<typeof OUTPUT_ARGS>): (report: Report) => Promise<number> {
  if (flags.json && flags.sarif) throw usageError("--json and --sarif are different formats", "Give one of them.");
  checkedOutputs([flags.output, flags["markdown-summary"]]);
  const renderText = flags.terse ? renderTerse : renderHuman;
  return async (report) => {
    const data = flags.sarif
      ? (await import("../../report/sarif")).sarifOf(report)
      : flags.json
        ? jsonOf(report)
        : null;
    if (flags.output) writeOutput(flags.output, `${data ? toJson(data) : renderText(report, false)}\n`);
    if (flags["markdown-summary"]) await writeSummary(flags["markdown-summary"], report);
    if (!data) await deliver(renderText(report, useColor(flags["no-color"])));
    // With the data in a file, a CI log still shows why the step failed.
    else if (flags.output) console.error("%s", renderText(report, false));
    else await deliver(toJson(data));
    return report.exitCode;
  };
}

async function writeSummary(path: string, report: Report): Promise<void> {
  const markdown = (await import("../../report/markdown")).renderMarkdown(report);
  if (isStepSummary(path)) appendOutput(path, `${markdown}\n`);
  else writeOutput(path, markdown);
}
