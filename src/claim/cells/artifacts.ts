import type { Change, FileChange } from "../../change/change";
import { isRegular } from "../../change/snapshot";
import { type Finding, makeFinding } from "../../core/finding";
import { isStatePath } from "../../core/state";
import { plural } from "../../core/text";
import { isTestCode } from "../../languages/test-code";
import type { Policy } from "../../policy/policy";
import { type DataFormat, dataFormatOf, parseFault } from "../data-files";
import { type Cell, gap } from "./cell";

const MAX_BYTES = 16 << 20;
const TEMPLATE = /\{\{|\{%|<%/;
const SAMPLES = /(^|\/)(fixtures?|templates?|invalid|malformed)[/._-]/i;

/** The fault that the change brought, if any. A file is held to the dialect that it parsed in before. */
function newFault({ base, head }: Change, { path, basePath }: FileChange, format: DataFormat): string | null {
  const text = head.text(path) ?? "";
  const fault = parseFault(format, text);
  if (fault === null) return null;
  const before = basePath === null ? null : base.text(basePath);
  if (before === null)
    return TEMPLATE.test(text) || SAMPLES.test(path) || isTestCode(path) || !text.trim() ? null : fault;
  if (parseFault(format, before) === null) return fault;
  return format === "JSON" && parseFault("JSONC", before) === null ? parseFault("JSONC", text) : null;
}

/** Changed JSON, YAML and TOML files still parse. */
export async function artifactsCell(change: Change, policy: Policy): Promise<Cell> {
  const { head } = change;
  const files = change.files.filter(({ path }) => {
    const entry = head.entry(path);
    return (
      entry &&
      isRegular(entry) &&
      dataFormatOf(path) &&
      change.inTarget(path) &&
      !isStatePath(path) &&
      !policy.ignores(path)
    );
  });
  if (files.length === 0) return { status: "not_applicable", summary: "no JSON, YAML or TOML changed" };
  await head.preload(files.map(({ path }) => path));

  const { large = [], readable = [] } = Object.groupBy(files, ({ path }) =>
    head.size(path) > MAX_BYTES ? "large" : "readable",
  );
  const findings = readable.flatMap((file): Finding[] => {
    const format = dataFormatOf(file.path) as DataFormat;
    const fault = newFault(change, file, format);
    if (fault === null) return [];
    const finding = makeFinding({
      rule_id: "artifact.malformed",
      severity: "high",
      path: file.path,
      start_line: Number(/\bline (\d+)/.exec(fault)?.[1] ?? 1),
      message: `This is not valid ${format}: ${fault}`,
      recommendation: "Mend the syntax.",
      identity: format,
    });
    return [finding];
  });
  const gaps = large.map(({ path }) => gap("skipped_file", `${path} is over 16 MiB, and was not parsed`));
  if (findings.length === 0)
    return { status: "passed", summary: `${plural(readable.length, "file parses", "files parse")}`, gaps };
  const summary = plural(findings.length, "file does not parse", "files do not parse");
  return { status: "failed", summary, remedy: "Mend the files that no longer parse.", findings, gaps };
}
