import { type Change, type FileChange, touchedPaths } from "../change/change";
import { type Finding, type Skipped, sortFindings, type Threshold } from "../core/finding";
import { isStatePath } from "../core/state";
import { type Project, projectOf } from "../languages/project";
import type { Policy } from "../policy/policy";
import { byAge } from "./age";
import { isSource, openVersions, type ScannedFile } from "./file";
import { focusOnEdits } from "./focus";
import { findingOf, type Inspector, inspectorFor, isSilenced } from "./inspect";
import { filesInReach } from "./reach";
import { type Suppression, suppressionsIn } from "./suppressions";

export type { Suppression };

export interface ScanOptions {
  /** Report on these repository paths only. */
  paths?: readonly string[];
  /** The change is still being made, so what a half-done move causes is left for later. */
  unfinished?: boolean;
  /** Rules that cannot reach this severity are not run. */
  threshold?: Threshold;
}

export interface SkippedFile extends Skipped {
  /** The file is new, or could be scanned before this change. */
  introduced: boolean;
}

export interface ScanResult {
  /** With the policy applied, worst first. The policy's own `gate.loosened` findings are not among them. */
  findings: Finding[];
  skipped: SkippedFile[];
  /** Those that the change adds. */
  suppressions: Suppression[];
  /** How many changed source files were read. */
  scanned: number;
}

export async function scan(change: Change, policy: Policy, options: ScanOptions = {}): Promise<ScanResult> {
  const only = options.paths && new Set(options.paths);
  const isWanted = (path: string): boolean =>
    (only?.has(path) ?? true) && change.inTarget(path) && !isStatePath(path) && !policy.ignores(path);
  const changed = change.files.filter(({ status, path }) => status !== "deleted" && isWanted(path));
  const [opened, inReach] = await Promise.all([
    openSources(
      change,
      changed.filter(({ path }) => isSource(path)),
    ),
    options.unfinished ? [] : filesInReach(change),
  ]);
  const touched = new Set(touchedPaths(change));
  const untouched = inReach.filter((path) => !touched.has(path) && isWanted(path));
  const reached = await openSources(
    change,
    untouched.map((path) => ({ path, basePath: path })),
  );

  const reach = new Set(inReach);
  const isExposed = ({ status, path }: FileChange): boolean =>
    !options.unfinished && (status === "renamed" || reach.has(path));
  const { look, failures } = inspectorFor(policy, options.threshold ?? "low", (path) => touched.has(path));
  const texts = await openNotable(
    change,
    changed.filter(({ path }) => !isSource(path)),
    look,
  );
  const focused = policy.config.diff.only_introduced ? focusOnEdits(change, isExposed, look) : look;
  const { introduced, preexisting } = await byAge(change, [...opened, ...texts, ...reached], focused);
  const old = policy.config.diff.only_introduced ? [] : preexisting.filter(({ file }) => touched.has(file.path));
  const findings = [
    ...introduced.filter((sighting) => !isSilenced(sighting)).map((sighting) => findingOf(sighting, "introduced")),
    ...old.filter((sighting) => !isSilenced(sighting)).map((sighting) => findingOf(sighting, "preexisting")),
  ];

  const failed = [...failures].map(([path, reason]) => ({ path, reason, introduced: true }));
  return {
    findings: sortFindings(policy.apply(findings)),
    skipped: [...changed.flatMap((file) => skippedFile(change, file) ?? []), ...failed],
    suppressions: await addedSuppressions(change, [...opened, ...texts]),
    scanned: opened.filter(({ syntaxError }) => !syntaxError).length,
  };
}

async function openSources(change: Change, files: Pick<FileChange, "path" | "basePath">[]): Promise<ScannedFile[]> {
  const paths = files.map(({ path }) => path);
  // Git fetches the base's text while the head is parsed.
  const fetched = change.base.preload(files.flatMap(({ basePath }) => basePath ?? []));
  await projectOf(change.head).load(paths);
  const opened = files.flatMap((file) => openVersions(change, file) ?? []);
  await fetched;
  return opened;
}

/** Data files can be many and large, so only those with something in them are kept. */
async function openNotable(change: Change, files: FileChange[], look: Inspector["look"]): Promise<ScannedFile[]> {
  await change.head.preload(files.map(({ path }) => path));
  const notable: ScannedFile[] = [];
  for (const changed of files) {
    const file = openVersions(change, changed);
    if (file && (await look(file)).length + suppressionsIn(file).length > 0) notable.push(file);
  }
  return notable;
}

function reasonToSkip(project: Project, path: string): string | null {
  const error = project.facts(path)?.syntaxError;
  return error ? `unparsable at line ${error.line}: ${error.message}` : project.skipReason(path);
}

function skippedFile({ base, head }: Change, { path, basePath }: FileChange): SkippedFile | null {
  const reason = isSource(path) && reasonToSkip(projectOf(head), path);
  if (!reason) return null;
  return { path, reason, introduced: basePath === null || reasonToSkip(projectOf(base), basePath) === null };
}

async function addedSuppressions(change: Change, files: ScannedFile[]): Promise<Suppression[]> {
  const { introduced } = await byAge(change, files, async (file) =>
    suppressionsIn(file).map(({ covers, ...suppression }) => {
      // One that is moved to other code is a new decision, so the code that it covers is part of what it is.
      const text = file.lines()[Math.max(...covers) - 1]?.trim() ?? "";
      return { kind: `${suppression.rule_id}\0${text}`, scope: "", text, context: "", suppression };
    }),
  );
  return introduced.map(({ suppression }) => suppression);
}
