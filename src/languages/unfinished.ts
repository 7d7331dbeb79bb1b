/** Whether the message of an error says that the code has yet to be written. */
export const admitsUnfinished = (message: string): boolean =>
  /\b(not[ _-]?(yet )?implemented|unimplemented|implement me|todo)\b/i.test(message);
