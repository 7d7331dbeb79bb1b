import { MINUTE } from "../time";

export const WINDOW_SECONDS = 15 * MINUTE;
const MOST_KEYS = 100_000;

export interface Limiter {
  isSpent(key: string): boolean;
  count(key: string): void;
}

/** Allows each key `most` events in a window that opens with its first one. */
export function limiter(most: number, now: () => number): Limiter {
  // In the order in which they close.
  const windows = new Map<string, { closes: number; events: number }>();
  function dropClosed(): void {
    for (const [key, { closes }] of windows) {
      if (closes > now() && windows.size < MOST_KEYS) return;
      windows.delete(key);
    }
  }
  return {
    isSpent(key) {
      dropClosed();
      return (windows.get(key)?.events ?? 0) >= most;
    },
    count(key) {
      dropClosed();
      windows.getOrInsert(key, { closes: now() + WINDOW_SECONDS, events: 0 }).events++;
    },
  };
}
