import { COMMON_REPLIES, type Replies } from "../replies";

export const replies: Replies = {
  ...COMMON_REPLIES,
  // Past 10,000 the model gets a preview and a path.
  maxChars: 9_000,
  interrupt: (text) => ({ stderr: text, exitCode: 2 }),
};
