import type { Replies, Reply } from "../replies";

const inform = (text: string): Reply => ({ json: { additional_context: text } });

export const replies: Replies = {
  maxChars: 6_000,
  inform,
  // Only a hook that runs before a tool can do more.
  interrupt: inform,
  sendBack: (text) => ({ json: { followup_message: text } }),
  // A stop has no field for the user, who has read each follow-up in the chat. This goes to the hook log.
  tellUser: (text) => ({ stderr: text }),
};
