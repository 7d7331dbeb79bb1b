// How a hook answers.

export interface Reply {
  json?: object;
  stderr?: string;
  /** 0 unless given. */
  exitCode?: number;
}

export interface Replies {
  /** The longest text that reaches the model whole. */
  maxChars: number;
  /** After an edit: for the model to read. */
  inform(text: string): Reply;
  /** After an edit: for the model to deal with before it goes on. */
  interrupt(text: string): Reply;
  /** At a stop: the turn goes on, with this text. */
  sendBack(text: string): Reply;
  /** At a stop: the turn ends, and the user sees this text. */
  tellUser(text: string): Reply;
}

/** Claude Code's forms, which Codex took over. */
export const COMMON_REPLIES: Pick<Replies, "inform" | "sendBack" | "tellUser"> = {
  inform: (text) => ({ json: { hookSpecificOutput: { hookEventName: "PostToolUse", additionalContext: text } } }),
  sendBack: (text) => ({ json: { decision: "block", reason: text } }),
  tellUser: (text) => ({ json: { systemMessage: text } }),
};
