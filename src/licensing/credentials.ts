import { existsSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { z } from "zod";
import { usageError } from "../core/errors";
import { readInput, writeAtomic } from "../core/files";
import { homeFolder, homePath } from "../core/state";
import { clearTemporaries } from "../core/temporary";

const VERSION = "shipmoor.credentials.v1";
const LIMIT = { what: "credentials file", maxBytes: 16 << 10 };

const Credentials = z.object({
  service_url: z.string(),
  license: z.string(),
  refresh_token: z.string(),
  /** When to ask the service for a fresh licence. */
  renew_after: z.number(),
});
export type Credentials = z.infer<typeof Credentials>;

export const credentialsPath = (): string => homePath("auth", "credentials.json");

export function readCredentials(): Credentials | null {
  const path = credentialsPath();
  if (!existsSync(path)) return null;
  const text = readInput(path, LIMIT);
  try {
    return Credentials.extend({ schema_version: z.literal(VERSION) }).parse(JSON.parse(text));
  } catch {
    throw usageError(`${path} is damaged, or from a newer shipmoor`, "Run `shipmoor login`.");
  }
}

export function writeCredentials(credentials: Credentials): void {
  homeFolder("auth");
  writeAtomic(credentialsPath(), `${JSON.stringify({ schema_version: VERSION, ...credentials }, null, 2)}\n`, 0o600);
}

export function removeCredentials(): void {
  // A write that was killed may have left a copy.
  clearTemporaries(dirname(credentialsPath()));
  rmSync(credentialsPath(), { force: true });
}
