// Our entries in an agent's hook settings. They are known by their commands: not every agent tolerates a marker.

import { getNodeValue } from "jsonc-parser";
import { type Hook, type HookSettings, RECORD_TESTS } from "../../agents/settings";
import { usageError } from "../../core/errors";
import { type Fields, fieldsOf, isRecord } from "../../core/fields";
import { append, type JsonPath, parseJson, prune } from "../edits/json-edit";
import type { Addition } from "../edits/reversible-edit";

const TIMEOUT_SECONDS = 60;

/** A line that does anything besides calling us is the user's. `shipmoor-harness` is the form of earlier releases. */
const OURS = /^shipmoor(-harness(?: [\w =./-]*)?| harness hook [\w -]+| test-evidence hook)$/;
/** Someone without shipmoor on their PATH may have spelt out where it is. */
const FOLDER = /^[^\s;&|]*\/(?=shipmoor[ -])/;

interface Entry {
  event: string;
  matcher: unknown;
  command: string;
  /** What to remove with it: its whole group, if it is alone there. */
  path: JsonPath;
}

const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

/** Refuses settings that hooks could not be added to. */
export function readSettings(text: string, name: string): Fields {
  const settings: unknown = text.trim() === "" ? {} : getNodeValue(parseJson(text, name));
  const { hooks = {} } = fieldsOf(settings);
  if (isRecord(settings) && isRecord(hooks)) return fieldsOf(settings);
  const what = isRecord(settings) ? `"hooks" in ${name}` : name;
  throw usageError(`${what} is not a JSON object`, "It was left as it is. Mend it, and run this again.");
}

function ourEntries(settings: Fields, { grouped }: HookSettings): Entry[] {
  return Object.entries(fieldsOf(settings.hooks)).flatMap(([event, items]) =>
    listOf(items).flatMap((item, at) => {
      const { matcher, hooks } = fieldsOf(item);
      const handlers = grouped ? listOf(hooks) : [item];
      return handlers.flatMap((handler, index) => {
        const command = String(fieldsOf(handler).command).trim().replace(FOLDER, "");
        const path = ["hooks", event, at, ...(handlers.length > 1 ? ["hooks", index] : [])];
        return OURS.test(command) ? { event, matcher, command, path } : [];
      });
    }),
  );
}

const isEntryOf = (hook: Hook, { event, matcher, command }: Entry): boolean =>
  hook.event === event && hook.command === command && (hook.matcher ?? "") === (matcher ?? "");

export const installedHooks = (settings: Fields, format: HookSettings): Hook[] =>
  format.hooks.filter((hook) => ourEntries(settings, format).some((entry) => isEntryOf(hook, entry)));

/** What would make the agent ignore the file, whoever's entry it is in. Each is a clause. */
export function faultsIn(settings: Fields, format: HookSettings): string[] {
  const malformed = Object.entries(fieldsOf(settings.hooks)).flatMap(([event, items]) => {
    if (!Array.isArray(items)) return `hooks.${event} is not a list`;
    return items.map(fieldsOf).flatMap(({ matcher, hooks }, at) => {
      if (typeof (matcher ?? "") !== "string") return `the matcher of hooks.${event}[${at}] is not a string`;
      return format.grouped && !Array.isArray(hooks) ? `hooks.${event}[${at}] has no "hooks" list` : [];
    });
  });
  return [...malformed, ...format.obstacles(settings)];
}

function itemFor({ matcher, command, options }: Hook, { grouped }: HookSettings): object {
  const handler = { command, timeout: TIMEOUT_SECONDS, ...options };
  return grouped ? { matcher, hooks: [{ type: "command", ...handler }] } : { ...handler, matcher };
}

export function hookEntries(format: HookSettings, name: string): Addition {
  const read = (text: string): Fields => readSettings(text, name);
  const entriesIn = (text: string): Entry[] => ourEntries(read(text), format);
  const markers = Object.keys(format.marker ?? {});
  // From the last, so that the paths of the others still hold.
  const without = (text: string, entries: Entry[]): string =>
    entries.reduceRight((rest, { path }) => prune(rest, path), text);

  function withKeys(text: string, keys: Fields = {}): string {
    const missing = Object.entries(keys).filter(([key]) => !(key in read(text)));
    return missing.reduce((rest, [key, value]) => append(rest, [], value, key), text);
  }

  function withHook(text: string, hook: Hook): string {
    const item = itemFor(hook, format);
    const { hooks } = read(text);
    if (!hooks) return append(text, [], { [hook.event]: [item] }, "hooks");
    const items = fieldsOf(hooks)[hook.event];
    if (items === undefined) return append(text, ["hooks"], [item], hook.event);
    if (Array.isArray(items)) return append(text, ["hooks", hook.event], item);
    throw usageError(`hooks.${hook.event} in ${name} is not a list`, "It was left as it is. Make it a list.");
  }

  return {
    // Someone may have set up the recording of test runs alone, by hand.
    isIn: (text) => markers.some((key) => key in read(text)) || entriesIn(text).some((e) => e.command !== RECORD_TESTS),
    addTo(text) {
      const start = withKeys(text.trim() === "" ? "{}\n" : text, format.required);
      const entries = entriesIn(start);
      const current = format.hooks.map((hook) => entries.find((entry) => isEntryOf(hook, entry)));
      const outdated = entries.filter((entry) => !current.includes(entry));
      const missing = format.hooks.filter((_, at) => !current[at]);
      return withKeys(without(missing.reduce(withHook, start), outdated), format.marker);
    },
    removeFrom(text) {
      const unhooked = without(text, entriesIn(text));
      const rest = markers.filter((key) => key in read(unhooked)).reduce((left, key) => prune(left, [key]), unhooked);
      return Object.keys(read(rest)).every((key) => Object.hasOwn(format.required ?? {}, key)) ? "" : rest;
    },
  };
}
