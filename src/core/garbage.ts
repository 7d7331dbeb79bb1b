/**
 * For long runs over many files: call the result with the size of each, and garbage is collected after every `bytes`
 * of them. Left alone, the collector lets the heap double first, and it cannot see the parsers' native trees at all.
 */
export function collectingEvery(bytes: number): (size: number) => void {
  let uncollected = 0;
  return (size) => {
    uncollected += size;
    if (uncollected < bytes) return;
    uncollected = 0;
    Bun.gc(true);
  };
}
