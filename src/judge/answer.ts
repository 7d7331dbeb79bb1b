import { z } from "zod";
import { AGENTS } from "../agents";
import type { Unwrapped } from "../agents/headless";
import { textsOf } from "../agents/turns";
import { caseless } from "../core/document";
import { fieldsOf } from "../core/fields";
import { maskSecrets } from "../core/secrets";
import { clip, oneLine } from "../core/text";
import { jsonObjectsIn } from "./embedded-json";

const DECISIONS = ["divergence", "abstain", "none"] as const;
const SIDES = ["head", "base"] as const;
const MOST_CITATIONS = 20;

/** A judge's words as we keep them: on one line, masked and short. */
export const tidied = (text: string): string => clip(oneLine(maskSecrets(text)), 1000);

const prose = z.string().transform(tidied).catch("");

const citation = z.object({
  path: z.string(),
  line: z.coerce.number().int(),
  quote: z.string(),
  side: caseless(SIDES).optional().catch(undefined),
  note: prose,
});

// Only the decision is a must. A divergence with a broken citation is still a doubt, and must not read as a failure.
const answer = z.object({
  decision: caseless(DECISIONS),
  rationale: prose,
  citations: z
    .array(z.unknown())
    .transform((items) => items.slice(0, MOST_CITATIONS).flatMap((item) => citation.safeParse(item).data ?? []))
    .catch([]),
});

export type ClaimedCitation = z.infer<typeof citation>;
export type Answer = z.infer<typeof answer>;
/** `said` is what the judge printed in place of an answer. */
export type Reply = { answer: Answer } | { error: string; said?: string };

/** What we ask for, in the strict form that agents with structured output accept. */
export const ANSWER_SCHEMA = z.toJSONSchema(
  z.object({
    rationale: z.string(),
    citations: z.array(
      z.object({ path: z.string(), side: z.enum(SIDES), line: z.number(), quote: z.string(), note: z.string() }),
    ),
    decision: z.enum(DECISIONS),
  }),
  { target: "draft-7" },
);

/** The response is the last value: a wrapper may log before it. */
function unwrapChat(values: unknown[]): Unwrapped | null {
  const { choices, error } = fieldsOf(values.at(-1));
  if (error) return { error: String(fieldsOf(error).message ?? error) };
  if (!Array.isArray(choices)) return null;
  return { answer: textsOf(fieldsOf(fieldsOf(choices[0]).message).content).join("") };
}

/** The JSON that a judge printed: one document, a list of events, or either among other lines. */
function valuesIn(text: string): unknown[] {
  try {
    return [JSON.parse(text)].flat();
  } catch {
    const lines = text.split("\n").filter((line) => line.startsWith("{"));
    const events = lines.flatMap((line) => Bun.JSONL.parseChunk(`${line}\n`).values);
    return events.length > 0 ? events : jsonObjectsIn(text);
  }
}

/** Every envelope is tried on every judge, since a raw command often wraps an agent. */
function unwrap(text: string): Unwrapped {
  const values = valuesIn(text);
  const openers = [...AGENTS.map(({ judge }) => judge.unwrap), unwrapChat];
  return openers.map((open) => open(values)).find((opened) => opened !== null) ?? { answer: text };
}

/** A local model prints its reasoning first. If that is cut short, nothing in it is the answer. */
const REASONING = /^\s*<think>.*?(<\/think>|$)/s;

/** In text, the last answer counts: what comes before it may be reasoning, or a quotation from the diff. */
function answerIn(content: unknown): unknown {
  if (typeof content !== "string") return content;
  return jsonObjectsIn(content.replace(REASONING, "")).findLast((object) => "decision" in fieldsOf(object));
}

export function readReply(text: string): Reply {
  const opened = unwrap(text);
  if ("error" in opened) return failure("the judge reported an error", opened.error);
  const parsed = answer.safeParse(answerIn(opened.answer));
  return parsed.success ? { answer: parsed.data } : failure("the reply holds no answer", opened.answer ?? "");
}

function failure(what: string, content: unknown): Reply {
  const said = clip(tidied(typeof content === "string" ? content : JSON.stringify(content)), 200);
  return { error: said ? `${what}: ${said}` : "the reply is empty", said };
}
