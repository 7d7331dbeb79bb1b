import { type Environment, environmentOf } from "../change/environment";
import { type Entry, isRegular, type Snapshot } from "../change/snapshot";
import { messageOf } from "../core/errors";
import { collectingEvery } from "../core/garbage";
import { memo } from "../core/memo";
import { decodeText } from "../core/text";
import type { Code, Test } from "./code";
import { isComponent } from "./components";
import type { Facts, Import } from "./facts";
import type { Language, Lookup, NameUse, Resolution, Resolver } from "./language";
import { languageIdOf, languageOf, loadLanguage } from "./registry";
import { mayHoldTests } from "./test-code";

/** A snapshot, read as code. Each file is parsed once, however many snapshots share it. */
export interface Project {
  readonly snapshot: Snapshot;
  readonly environment: Environment;
  /** Null for a file that is missing, is not source, or was skipped. Check `syntaxError` before trusting them. */
  facts(path: string): Facts | null;
  /** The same, with only the top level filled in, and blind to a syntax error elsewhere. Far quicker. */
  outline(path: string): Facts | null;
  /** Why a source file has no facts. */
  skipReason(path: string): string | null;
  code(path: string): Code | null;
  tests(path: string): Test[];
  /** Reads and parses many files side by side. Never required: it only makes later calls quick. */
  load(paths: readonly string[]): Promise<void>;
  resolve(from: string, imported: Import): Resolution;
  lookup(from: string, imported: Import, name: string): Lookup;
  undefinedAmong(from: string, names: readonly string[]): NameUse[];
  /** The files that may import one of `paths`, which need not exist here. Callers confirm with `resolve`. */
  possibleImporters(paths: readonly string[]): Promise<string[]>;
}

const MAX_SOURCE_BYTES = 2 << 20;
const GENERATED = /^\W*(Code generated .* DO NOT EDIT|@generated\b|.*\b(auto-?)?generated\b.*\bdo not (edit|modify))/im;
const PARSES_AT_ONCE = 4;
const COLLECT_AFTER_BYTES = 1 << 20;

/** Facts, or the reason for having none. */
const parsed = new WeakMap<Entry, Facts | string>();
const outlined = new WeakMap<Entry, Facts | string>();
const lowered = new WeakMap<Facts, Code>();

/** A file's text, or why it is not worth reading. */
export function sourceOf(snapshot: Snapshot, path: string): { source: string } | string {
  if (snapshot.size(path) > MAX_SOURCE_BYTES) return "over 2 MiB";
  const bytes = snapshot.bytes(path) ?? new Uint8Array();
  let source: string;
  try {
    source = decodeText(bytes, true);
  } catch {
    return "not UTF-8";
  }
  if (source.includes("\0")) return "binary";
  if (GENERATED.test(source.slice(0, 600))) return "generated";
  const minified = /\.[cm]?js$/.test(path) && source.length > 2000 && source.length / source.split("\n").length > 400;
  return minified || /\.min\.[cm]?js$/.test(path) ? "minified" : { source };
}

export const projectOf = memo((snapshot: Snapshot): Project => {
  const environment = environmentOf(snapshot.repo);

  function sourceEntry(path: string): Entry | undefined {
    const entry = languageIdOf(path) && snapshot.entry(path);
    return entry && isRegular(entry) ? entry : undefined;
  }

  function parse(path: string, isOutline = false): Facts | string | undefined {
    const entry = sourceEntry(path);
    if (!entry) return undefined;
    const { facts, outline } = languageOf(path) as Language;
    const [held, read] = isOutline && outline && !parsed.has(entry) ? [outlined, outline] : [parsed, facts];
    if (!held.has(entry)) {
      try {
        const text = sourceOf(snapshot, path);
        held.set(entry, typeof text === "string" ? text : read(path, text.source));
      } catch (error) {
        held.set(entry, `unreadable: ${messageOf(error)}`);
      }
    }
    return held.get(entry);
  }

  async function parseAside(entry: Entry): Promise<void> {
    const { factsAsync } = languageOf(entry.path) as Language;
    if (!factsAsync) return;
    try {
      const read = sourceOf(snapshot, entry.path);
      const result = typeof read === "string" ? read : await factsAsync(entry.path, read.source);
      if (!parsed.has(entry)) parsed.set(entry, result);
    } catch {
      // `parse` meets the same failure, and records it.
    }
  }

  const orNull = (result: Facts | string | undefined): Facts | null => (typeof result === "object" ? result : null);
  const facts = (path: string): Facts | null => orNull(parse(path));
  const outline = (path: string): Facts | null => orNull(parse(path, true));

  function code(path: string): Code | null {
    const found = facts(path);
    if (!found) return null;
    if (!lowered.has(found)) lowered.set(found, loadLanguage(found.language).code(found));
    return lowered.get(found) as Code;
  }

  const resolvers = memo((language: Language | undefined) =>
    language?.resolver?.({ snapshot, environment, facts, outline }),
  );
  const resolverFor = (path: string): Resolver | undefined =>
    resolvers(isComponent(path) ? loadLanguage("javascript") : languageOf(path));

  return {
    snapshot,
    environment,
    facts,
    outline,
    code,
    skipReason(path) {
      const result = parse(path);
      return typeof result === "string" ? result : null;
    },
    tests: memo((path: string) => {
      const found = mayHoldTests(path) ? (code(path)?.tests() ?? []) : [];
      return found.filter((test) => test.isTestIn?.(projectOf(snapshot)) ?? true);
    }),
    async load(paths) {
      const entries = paths.flatMap((path) => sourceEntry(path) ?? []).filter((entry) => !parsed.has(entry));
      await snapshot.preload(entries.map(({ path }) => path));
      if (entries.length < 4) return;
      let next = 0;
      const noteParsed = collectingEvery(COLLECT_AFTER_BYTES);
      const work = async (): Promise<void> => {
        for (let entry = entries[next++]; entry; entry = entries[next++]) {
          await parseAside(entry);
          if (!languageOf(entry.path)?.isLightOnMemory) noteParsed(snapshot.size(entry.path));
        }
      };
      await Promise.all(Array.from({ length: PARSES_AT_ONCE }, work));
    },
    resolve: (from, imported) => resolverFor(from)?.resolve(from, imported) ?? { status: "unknown" },
    lookup: (from, imported, name) => resolverFor(from)?.lookup(from, imported, name) ?? { status: "unknown" },
    undefinedAmong: (from, names) => resolverFor(from)?.undefinedAmong?.(from, names) ?? [],
    async possibleImporters(paths) {
      const words = new Set(paths.flatMap((path) => resolverFor(path)?.importWords(path) ?? []));
      const found = (await snapshot.search([...words])).filter((path) => sourceEntry(path) || isComponent(path));
      await snapshot.preload(found);
      return found.filter((path) => {
        const text = resolverFor(path)?.importText?.(snapshot.text(path) ?? "");
        return text === undefined || words.values().some((word) => text.includes(word));
      });
    },
  };
});
