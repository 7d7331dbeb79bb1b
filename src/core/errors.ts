export const EXIT = { pass: 0, gate: 1, usage: 2, operational: 3, inconclusive: 4 } as const;
export type ExitCode = (typeof EXIT)[keyof typeof EXIT];

/** A failure that we can explain: one line of cause, and what the user can do about it. */
export class ShipmoorError extends Error {
  constructor(
    cause: string,
    readonly fix: string,
    readonly exitCode: ExitCode,
  ) {
    super(cause);
  }
}

export const usageError = (cause: string, fix: string): ShipmoorError => new ShipmoorError(cause, fix, EXIT.usage);

export const operationalError = (cause: string, fix: string): ShipmoorError =>
  new ShipmoorError(cause, fix, EXIT.operational);

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** The `ENOENT`-style code of a system error. */
export const codeOf = (error: unknown): string | undefined =>
  error instanceof Error && "code" in error && typeof error.code === "string" ? error.code : undefined;

const SYSTEM_FAILURES: Record<string, string> = {
  ENOENT: "no such file",
  EISDIR: "it is a folder",
  ENOTDIR: "a folder in its path is a file",
  EACCES: "permission denied",
  EPERM: "permission denied",
  EROFS: "the file system is read-only",
  ENOSPC: "the disk is full",
  EDQUOT: "the disk quota is used up",
  EFBIG: "it is over the system's file size limit",
};

/** Why a file could not be read or written, in words. */
export const causeOf = (error: unknown): string => SYSTEM_FAILURES[codeOf(error) ?? ""] ?? messageOf(error);

/** The result of some work, or the failure that we can explain. */
export function attempt<T>(work: () => T): T | ShipmoorError {
  try {
    return work();
  } catch (error) {
    if (error instanceof ShipmoorError) return error;
    throw error;
  }
}

/** What `read` gives, or `fallback` if it throws. */
export function orElse<T>(read: () => T, fallback: T): T {
  try {
    return read();
  } catch {
    return fallback;
  }
}
