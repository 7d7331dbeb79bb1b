import { COMMON_REPLIES, type Replies } from "../replies";

export const replies: Replies = {
  ...COMMON_REPLIES,
  // The cap is about 2,500 tokens, and paths make short ones.
  maxChars: 6_000,
  // Exit 2 is documented too, but some versions lose its message.
  interrupt: (text) => ({ json: { decision: "block", reason: text } }),
};
