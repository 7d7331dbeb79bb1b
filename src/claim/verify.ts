import { z } from "zod";
import { checkSignature, STATEMENT_LIMIT, type Trust } from "../attest/signature";
import { bundlePathOf, STATEMENT_TYPE } from "../attest/statement";
import type { Repository } from "../change/git";
import type { Snapshot } from "../change/snapshot";
import { readWorkTree } from "../change/worktree";
import { type Check, failed, type NamedCheck, passed } from "../core/check";
import { inputText, readInputBytes } from "../core/files";
import { listSome } from "../core/text";
import { TEST_EVIDENCE_PREDICATE } from "../evidence/passed/statement";
import { subjectDigest } from "../evidence/passed/subject";
import { setIn } from "./acceptance/find";
import { fromRoot } from "./acceptance/places";
import { policyDigest, setPathOf, VERIFIER, VSA_PREDICATE } from "./vsa";

const digest = z.object({ sha256: z.string() });
const paths = z.array(z.string());
const subject = z.object({
  digest,
  annotations: z.object({ includes: paths, excludes: paths }).default({ includes: [], excludes: [] }),
});
const common = { _type: z.literal(STATEMENT_TYPE), subject: z.tuple([subject]) };
const policy = z.object({ uri: z.string(), digest: digest.optional() });
const selection = z.object({ base: z.string().nullable(), target: z.string() });

const statement = z.discriminatedUnion("predicateType", [
  z.object({
    ...common,
    predicateType: z.literal(VSA_PREDICATE),
    predicate: z.object({
      verificationResult: z.string(),
      verifiedLevels: paths,
      policy,
      [VERIFIER]: selection.optional().catch(undefined),
    }),
  }),
  z.object({
    ...common,
    predicateType: z.literal(TEST_EVIDENCE_PREDICATE),
    predicate: z.object({ result: z.string() }),
  }),
]);
type Ours = z.infer<typeof statement>;

const CHECK_AGAIN = "Run the check again on the content as it is now.";

/** Checks a statement against the work tree. Nothing that it says is read until its signature holds. */
export async function verifyStatement(path: string, repo: Repository, trust: Trust): Promise<NamedCheck[]> {
  const bytes = readInputBytes(path, STATEMENT_LIMIT);
  const signature = { name: "signature", ...checkSignature(path, bytes, trust) };
  if (signature.status === "failed") return [signature];
  const said = parse(inputText(path, bytes, STATEMENT_LIMIT));
  if (!said) {
    const fix = "Give a statement from `shipmoor claim-check` or `shipmoor test-evidence --attest-out`.";
    return [signature, { name: "predicate", ...failed("neither a verification summary nor TestEvidence", fix) }];
  }
  const { snapshot } = await readWorkTree(repo);
  const setCheck = said.predicateType === VSA_PREDICATE && checkAcceptance(said.predicate.policy, snapshot);
  return [
    signature,
    { name: "predicate", ...passed(said.predicateType) },
    { name: "result", ...checkResult(said) },
    { name: "subject", ...(await checkSubject(said, path, snapshot)) },
    ...(setCheck ? [{ name: "acceptance", ...setCheck }] : []),
  ];
}

function parse(text: string): Ours | null {
  try {
    return statement.parse(JSON.parse(text));
  } catch {
    return null;
  }
}

function checkResult({ predicateType, predicate }: Ours): Check {
  const isSummary = predicateType === VSA_PREDICATE;
  const result = isSummary ? predicate.verificationResult : predicate.result;
  if (result !== "PASSED") return failed(`it says ${result}`, "Mend what the check reported, and run it again.");
  return passed(
    isSummary ? `PASSED (${predicate.verifiedLevels.join(", ")})${scopeOf(predicate[VERIFIER])}` : "PASSED",
  );
}

/** The subject is all of the content, but the verdict is only about what was selected. */
function scopeOf(selected: z.infer<typeof selection> | undefined): string {
  if (!selected?.base) return "";
  return `, for the change since ${selected.base.slice(0, 7)}${selected.target && ` in ${selected.target}`}`;
}

async function checkSubject({ subject: [about] }: Ours, path: string, snapshot: Snapshot): Promise<Check> {
  // The two files may have been moved since they were written.
  const own = [path, bundlePathOf(path)].map((file) => fromRoot(snapshot.repo.root, file));
  const { includes, excludes } = about.annotations;
  const now = await subjectDigest(snapshot, { includes, excludes: [...excludes, ...own] });
  const apart = excludes.length > 0 ? `, apart from ${listSome(excludes)}` : "";
  return now === about.digest.sha256
    ? passed(`the current content, sha256:${now}${apart}`)
    : failed(`the content has changed: it is sha256:${now}, not sha256:${about.digest.sha256}`, CHECK_AGAIN);
}

/** The set lies in `.shipmoor/`, which the content digest leaves out. Null when the statement names none. */
function checkAcceptance({ uri, digest }: z.infer<typeof policy>, snapshot: Snapshot): Check | null {
  if (!digest) return null;
  const path = setPathOf(uri);
  const set = setIn(snapshot, path);
  if (!set) return failed(`${path} is missing, malformed or not approved`, CHECK_AGAIN);
  return policyDigest(set) === digest.sha256
    ? passed(`${path} is unchanged`)
    : failed(`the goal or criteria in ${path} have changed`, CHECK_AGAIN);
}
