/** Lends things, of which it makes one at first, and more only when it is told to grow. */
export interface Pool<T> {
  use<R>(wish: Wish<T>, work: (item: T) => Promise<R>): Promise<R>;
  /** Allows one more, up to the most. */
  grow(): void;
  /** All that it has made. It starts afresh after this. */
  drain(): T[];
}

interface Wish<T> {
  prefer(item: T): boolean;
  /** Nothing else is lent meanwhile. */
  alone?: boolean;
}

interface Waiter<T> extends Wish<T> {
  admit(item: T): void;
  refuse(error: unknown): void;
}

export function makePool<T>(most: number, make: () => T): Pool<T> {
  const made: T[] = [];
  const lent = new Map<T, Wish<T>>();
  const waiting: Waiter<T>[] = [];
  let size = 1;

  /** Those that a free thing suits as it is go ahead of their turn. */
  function nextInLine(free: readonly T[]): Waiter<T> | undefined {
    const [first] = waiting;
    if (!first || lent.size >= size || lent.values().some(({ alone }) => alone)) return undefined;
    if (first.alone) return lent.size === 0 ? first : undefined;
    return waiting.find(({ prefer, alone }) => !alone && free.some(prefer)) ?? first;
  }

  function admit(): void {
    const free = made.filter((item) => !lent.has(item));
    const next = nextInLine(free);
    if (!next) return;
    waiting.splice(waiting.indexOf(next), 1);
    try {
      const item = free.find(next.prefer) ?? free[0] ?? make();
      if (!made.includes(item)) made.push(item);
      lent.set(item, next);
      next.admit(item);
    } catch (error) {
      next.refuse(error);
    }
    admit();
  }

  return {
    async use(wish, work) {
      const item = await new Promise<T>((resolve, reject) => {
        waiting.push({ ...wish, admit: resolve, refuse: reject });
        admit();
      });
      try {
        return await work(item);
      } finally {
        lent.delete(item);
        admit();
      }
    },
    grow() {
      size = Math.min(most, size + 1);
      admit();
    },
    drain: () => made.splice(0),
  };
}
