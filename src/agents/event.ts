// What an agent's hook tells us, the same for every agent.

interface Common {
  /** The agent's own name for the event, which a reply may have to repeat. */
  name: string;
  session: string | null;
  /** The session's working folder. Null when the agent gives none. */
  cwd: string | null;
  transcript: string | null;
}

export interface ShellEvent extends Common {
  kind: "shell";
  command: string;
  /** Both streams, as far as the agent passes them on. */
  output: string;
  /** Where the agent saved the whole of a long output. */
  outputFile: string | null;
  /** Null when the agent does not say. */
  exitCode: number | null;
  /** False when it was interrupted, timed out or is still running in the background. */
  finished: boolean;
  /** False when the agent may have run it in some other folder than `cwd` without saying so. */
  ranInCwd: boolean;
}

export interface EditEvent extends Common {
  kind: "edit";
  /** Absolute, or from `cwd`. Empty when the agent does not say which files it changed. */
  paths: string[];
}

export interface StopEvent extends Common {
  kind: "stop";
  lastMessage: string | null;
  /** A stop hook has already sent the agent back to work in this turn. */
  continued: boolean;
  /** False when the user or an error ended the turn. */
  completed: boolean;
}

export interface SessionStartEvent extends Common {
  kind: "session_start";
  /** The work of an earlier session goes on: it was resumed, forked or compacted. */
  resumed: boolean;
}

/** A turn begins. */
export interface PromptEvent extends Common {
  kind: "prompt";
}

/** The agent's message, from one whose stop event lacks it. */
export interface MessageEvent extends Common {
  kind: "message";
  text: string;
}

export type AgentEvent = ShellEvent | EditEvent | StopEvent | SessionStartEvent | PromptEvent | MessageEvent;
