// What programs that run many packages' scripts do to their output.

/** The lines by which pnpm and Turborepo announce a task. The group is what they then start its lines with. */
const ANNOUNCEMENT = /^(\S+ [\w:.-]+)(?:\$ |: (?:Done|Failed)$)|^(\S+): cache (?:hit|miss|bypass)\b/gm;
const TASK_START = /^(?=cache (?:hit|miss|bypass)\b|> nx run )/m;
const FROM_CACHE = /^cache hit|^> nx run .*\[.*\bcache\b.*\]/;

/** Tasks run side by side, and each line starts with whose it is. This gives each one's output in one piece. */
export function untangled(output: string): string {
  const prefixes = [...new Set(output.matchAll(ANNOUNCEMENT).map(([, pnpm, turbo]) => `${pnpm ?? turbo}:`))];
  if (prefixes.length === 0) return output;
  const ownerOf = (line: string): string => prefixes.find((prefix) => `${line} `.startsWith(`${prefix} `)) ?? "";
  return [...Map.groupBy(output.split("\n"), ownerOf)]
    .flatMap(([prefix, lines]) => lines.map((line) => (prefix ? line.slice(prefix.length + 1) : line)))
    .join("\n");
}

/** The parts of untangled output that are an earlier run's, shown again. */
export const replayedIn = (output: string): string =>
  output
    .split(TASK_START)
    .filter((part) => FROM_CACHE.test(part))
    .join("");

/** Has Turborepo and Nx run every task afresh. */
export const NO_TASK_CACHE = { TURBO_FORCE: "true", NX_SKIP_NX_CACHE: "true" };
