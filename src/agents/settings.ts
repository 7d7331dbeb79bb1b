// Where an agent keeps a project's hooks and instructions.

/** One entry of an agent's hook settings. */
export interface Hook {
  /** The agent's name for the event. */
  event: string;
  matcher?: string;
  command: string;
  /** Further keys for the entry. */
  options?: Record<string, unknown>;
}

export interface HookSettings {
  /** From the repository root, as all paths here are. */
  file: string;
  /** The user's own, uncommitted counterpart. */
  localFile?: string;
  /** Whether an event lists groups of entries that share a matcher, or the entries themselves. */
  grouped: boolean;
  hooks: Hook[];
  /** Top-level keys that the agent insists on. */
  required?: Record<string, unknown>;
  /** Top-level keys that say who manages the hooks. Only for an agent that tolerates unknown keys. */
  marker?: Record<string, string>;
  /** What in the settings, beyond their shape, keeps hooks from running. Each is a clause. */
  obstacles(settings: Record<string, unknown>): string[];
  /** What the user must do before the hooks run. */
  trust: string;
  /** Another agent, whose hooks this one runs besides its own. */
  alsoRuns?: string;
}

export interface Instructions {
  file: string;
  /** What a new file must start with. */
  preamble?: string;
  /** A file that the agent reads in its place, when there is one. */
  hiddenBy?: string;
  /** The folder of the project's slash commands. */
  commands?: string;
}

export const RECORD_TESTS = "shipmoor test-evidence hook";

/** Makes an agent's entries for `shipmoor harness hook`, where `PostToolUse` is spelt `post-tool-use`. */
export const harnessHooksOf =
  (hookName: string) =>
  (event: string, matcher?: string): Hook => ({
    event,
    matcher,
    command: `shipmoor harness hook ${hookName} ${event.replace(/\B[A-Z]/g, "-$&").toLowerCase()}`,
  });

/** The entry that `shipmoor harness hook <agent> <word>` stands for. */
export const hookCalled = ({ hooks }: HookSettings, word: string): Hook | undefined =>
  hooks.find(({ command }) => command !== RECORD_TESTS && command.endsWith(` ${word}`));
