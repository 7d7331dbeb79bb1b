import { afterDeath, onExit } from "./cleanup";
import { codeOf, messageOf } from "./errors";
import { decodeText } from "./text";

export type Env = Record<string, string | undefined>;

export interface RunOptions {
  cwd: string;
  /** Laid over the scrubbed environment; `undefined` removes a variable. */
  env?: Env;
  stdin?: string | Uint8Array;
  timeoutMs: number;
  /** Per stream. Past it, the middle of the output is dropped. */
  keepBytes?: number;
  /** Both streams together. Past it, the process is stopped. */
  floodBytes?: number;
  onOutput?: (chunk: Uint8Array, stream: "stdout" | "stderr") => void;
}

export interface RunResult {
  /** Null unless the process exited by itself. */
  exitCode: number | null;
  ending: "exited" | "signalled" | "timed_out" | "flooded" | "not_started";
  stdout: Uint8Array;
  stderr: Uint8Array;
  truncated: boolean;
  durationMs: number;
}

const KEEP_BYTES = 16 << 20;
const FLOOD_BYTES = 256 << 20;
const DRAIN_MS = 250;

const OUR_SECRETS = /^(SHIPMOOR_(SIGNING|LICENSE|TOKEN)|SIGSTORE_|ACTIONS_ID_TOKEN_)/;

/** Our environment without signing or licence variables and, unless kept, without those that aim git at a repository. */
export function childEnv(extra: Env = {}, keepGit = false): Env {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !OUR_SECRETS.test(name) && (keepGit || !name.startsWith("GIT_")),
  );
  return Object.fromEntries(
    Object.entries({ ...Object.fromEntries(inherited), ...extra }).filter(([, value]) => value !== undefined),
  );
}

/** Where PATH, as it is now, finds a program. */
export const which = (program: string): string | null => Bun.which(program, { PATH: process.env.PATH ?? "" });

export const shellArgv = (command: string): string[] => ["/bin/sh", "-c", command];

/** Both streams as plain text. */
export const outputOf = ({ stdout, stderr }: RunResult): string =>
  Bun.stripANSI([decodeText(stdout), decodeText(stderr)].filter(Boolean).join("\n"));

/** Runs code that we do not control, in a process group of its own that ends with it. */
export async function run(argv: string[], options: RunOptions): Promise<RunResult> {
  const started = performance.now();
  const { keepBytes = KEEP_BYTES, floodBytes = FLOOD_BYTES } = options;
  let child: Bun.Subprocess<Bun.Spawn.Writable, "pipe", "pipe">;
  try {
    child = Bun.spawn(argv, {
      cwd: options.cwd,
      env: childEnv({ PWD: options.cwd, ...options.env }),
      stdin: options.stdin === undefined ? "ignore" : Buffer.from(options.stdin),
      stdout: "pipe",
      stderr: "pipe",
      detached: true,
    });
  } catch (error) {
    const stderr = Buffer.from(codeOf(error) === "ENOENT" ? `${argv[0]}: command not found` : messageOf(error));
    return { exitCode: null, ending: "not_started", stdout: new Uint8Array(), stderr, truncated: false, durationMs: 0 };
  }

  const killGroup = (): void => {
    try {
      process.kill(-child.pid, "SIGKILL");
    } catch {
      // The group is already gone.
    }
  };
  let stoppedFor: RunResult["ending"] | undefined;
  const stop = (reason: RunResult["ending"]): void => {
    stoppedFor ??= reason;
    killGroup();
  };
  const withdrawals = [onExit(killGroup), afterDeath('kill -s KILL -- "-$1"', `${child.pid}`)];
  const timer = setTimeout(() => stop("timed_out"), options.timeoutMs);

  let total = 0;
  const watch = (stream: "stdout" | "stderr"): Capture =>
    capture(child[stream], keepBytes, (chunk) => {
      options.onOutput?.(chunk, stream);
      total += chunk.length;
      if (total > floodBytes) stop("flooded");
    });
  const [stdout, stderr] = [watch("stdout"), watch("stderr")];

  await child.exited;
  clearTimeout(timer);
  killGroup();
  for (const withdraw of withdrawals) withdraw();
  // A daemon that left the group may hold the pipes open for ever.
  const giveUp = setTimeout(() => [stdout, stderr].map((stream) => stream.cancel()), DRAIN_MS);
  const [out, err] = await Promise.all([stdout.done, stderr.done]);
  clearTimeout(giveUp);

  return {
    exitCode: stoppedFor ? null : child.exitCode,
    ending: stoppedFor ?? (child.exitCode === null ? "signalled" : "exited"),
    stdout: out.bytes,
    stderr: err.bytes,
    truncated: out.truncated || err.truncated,
    durationMs: Math.round(performance.now() - started),
  };
}

interface Capture {
  done: Promise<{ bytes: Uint8Array; truncated: boolean }>;
  cancel(): void;
}

/** Keeps the start and the end of a stream: errors tend to come first, and totals last. */
function capture(stream: ReadableStream<Uint8Array>, keepBytes: number, onChunk: (chunk: Uint8Array) => void): Capture {
  const reader = stream.getReader();
  const collect = async (): Capture["done"] => {
    const first: Uint8Array[] = [];
    const last: Uint8Array[] = [];
    let kept = 0;
    let truncated = false;
    for (let next = await reader.read(); !next.done; next = await reader.read()) {
      onChunk(next.value);
      (kept < keepBytes / 2 && last.length === 0 ? first : last).push(next.value);
      kept += next.value.length;
      while (kept > keepBytes && last.length > 1) {
        kept -= last.shift()?.length ?? 0;
        truncated = true;
      }
    }
    const gap = truncated ? [Buffer.from("\n[output cut]\n")] : [];
    return { bytes: Buffer.concat([...first, ...gap, ...last]), truncated: truncated || kept > keepBytes };
  };
  return { done: collect(), cancel: () => void reader.cancel() };
}

export interface ToolOptions {
  cwd: string;
  /** The whole environment, from `childEnv`. */
  env: Env;
  stdin?: string | Uint8Array;
}

export interface ToolResult {
  exitCode: number | null;
  stdout: Buffer;
  stderr: Buffer;
}

const toolSpawn = ({ cwd, env, stdin }: ToolOptions) =>
  ({ cwd, env, stdin: stdin === undefined ? "ignore" : Buffer.from(stdin), stdout: "pipe", stderr: "pipe" }) as const;

/** Runs a short-lived tool that we trust, such as git, without the cost of supervising it. */
export async function runTool(argv: string[], options: ToolOptions): Promise<ToolResult> {
  const child = Bun.spawn(argv, toolSpawn(options));
  const [stdout, stderr] = await Promise.all(
    [child.stdout, child.stderr].map((stream) => new Response(stream).arrayBuffer()),
  );
  await child.exited;
  return {
    exitCode: child.exitCode,
    stdout: Buffer.from(stdout as ArrayBuffer),
    stderr: Buffer.from(stderr as ArrayBuffer),
  };
}

export const runToolSync = (argv: string[], options: ToolOptions): ToolResult =>
  Bun.spawnSync(argv, toolSpawn(options));
