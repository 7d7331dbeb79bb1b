import { writeOutput } from "../core/files";
import { sha256 } from "../core/hash";
import { toJson } from "../core/output";

export interface Descriptor {
  name?: string;
  uri?: string;
  digest: Record<string, string>;
}

/** An in-toto Statement. Verifiers refuse other top-level keys, so anything more goes in the predicate. */
export interface Statement<Predicate = object> {
  _type: "https://in-toto.io/Statement/v1";
  subject: Descriptor[];
  predicateType: string;
  predicate: Predicate;
}

/** `digest` is the content digest of the files that the statement is about. */
export function statementAbout<Predicate>(
  digest: string,
  predicateType: string,
  predicate: Predicate,
): Statement<Predicate> {
  const subject = [{ name: "content", digest: { sha256: digest } }];
  return { _type: "https://in-toto.io/Statement/v1", subject, predicateType, predicate };
}

/** Writes a statement, and returns the SHA-256 of the file. */
export async function writeStatement(path: string, statement: Statement): Promise<string> {
  const text = `${toJson(statement)}\n`;
  writeOutput(path, text);
  return sha256(text);
}
