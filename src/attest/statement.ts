import { rmSync } from "node:fs";
import { isStream, writeAtomic, writeOutput } from "../core/files";
import { sha256 } from "../core/hash";
import { toJson } from "../core/output";

export const STATEMENT_TYPE = "https://in-toto.io/Statement/v1";
export const PAYLOAD_TYPE = "application/vnd.in-toto+json";

export interface Descriptor {
  name?: string;
  uri?: string;
  digest: Record<string, string>;
  annotations?: object;
}

/** An in-toto Statement. Verifiers refuse other top-level keys, so anything more goes in the predicate. */
export interface Statement<Predicate = object> {
  _type: typeof STATEMENT_TYPE;
  subject: Descriptor[];
  predicateType: string;
  predicate: Predicate;
}

/** Turns a statement's bytes into a Sigstore bundle, as JSON. */
export type Sign = (payload: Buffer) => Promise<object>;

export function statementAbout<Predicate>(
  subject: Descriptor,
  predicateType: string,
  predicate: Predicate,
): Statement<Predicate> {
  return { _type: STATEMENT_TYPE, subject: [subject], predicateType, predicate };
}

export const bundlePathOf = (path: string): string => `${path.replace(/\.json$/, "")}.sigstore.json`;

export function removeStatement(path: string): void {
  for (const file of [bundlePathOf(path), path]) rmSync(file, { force: true });
}

/** Writes a statement and, given a signer, its bundle. Returns the SHA-256 of the statement's file. */
export async function writeStatement(path: string, statement: Statement, sign: Sign | null): Promise<string> {
  const text = `${toJson(statement)}\n`;
  const hasBundle = !isStream(path);
  // In this order, no failure can leave an earlier bundle beside the new statement.
  if (hasBundle) rmSync(bundlePathOf(path), { force: true });
  writeOutput(path, text);
  if (hasBundle && sign) writeAtomic(bundlePathOf(path), `${JSON.stringify(await sign(Buffer.from(text)))}\n`);
  return sha256(text);
}
