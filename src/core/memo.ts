/** Computes a value the first time it is asked for. */
export function lazy<T>(compute: () => T): () => T {
  let held: { value: T } | undefined;
  return () => {
    held ??= { value: compute() };
    return held.value;
  };
}

/** Computes a value once per key. */
export function memo<K, V>(compute: (key: K) => V): (key: K) => V {
  const held = new Map<K, V>();
  return (key) => {
    if (!held.has(key)) held.set(key, compute(key));
    return held.get(key) as V;
  };
}
