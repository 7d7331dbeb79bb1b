/** Lends a bounded number of things, in the order asked. It makes one only when none is free. */
export interface Pool<T> {
  /** `alone`: nothing else is lent meanwhile. */
  use<R>(wish: { prefer(item: T): boolean; alone?: boolean }, work: (item: T) => Promise<R>): Promise<R>;
  /** All that it has made. It starts afresh after this. */
  drain(): T[];
}

export function makePool<T>(size: number, make: () => T): Pool<T> {
  const made: T[] = [];
  const lent = new Set<T>();
  const waiting: { weight: number; admit(): void }[] = [];
  let room = size;

  function admitNext(): void {
    for (let next = waiting[0]; next && next.weight <= room; next = waiting[0]) {
      room -= next.weight;
      waiting.shift();
      next.admit();
    }
  }

  function take(prefer: (item: T) => boolean): T {
    const free = made.filter((item) => !lent.has(item));
    const item = free.find(prefer) ?? free[0] ?? make();
    if (!made.includes(item)) made.push(item);
    lent.add(item);
    return item;
  }

  return {
    async use({ prefer, alone }, work) {
      const weight = alone ? size : 1;
      await new Promise<void>((admit) => {
        waiting.push({ weight, admit });
        admitNext();
      });
      let item: T | undefined;
      try {
        item = take(prefer);
        return await work(item);
      } finally {
        if (item) lent.delete(item);
        room += weight;
        admitNext();
      }
    },
    drain: () => made.splice(0),
  };
}
