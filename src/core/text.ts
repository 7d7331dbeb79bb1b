/** UTF-8 bytes as text with LF line ends and no byte order mark. Invalid bytes become U+FFFD, or throw when `strict`. */
export function decodeText(bytes: Uint8Array, strict = false): string {
  const text = new TextDecoder("utf-8", { fatal: strict }).decode(bytes);
  // A lone CR ends a line only where nothing else does, so that lines are numbered as git numbers them.
  return text.replaceAll(text.includes("\n") ? "\r\n" : "\r", "\n");
}

export const plural = (count: number, one: string, many = `${one}s`): string => `${count} ${count === 1 ? one : many}`;

export const oneLine = (text: string): string => text.trim().replace(/\s+/g, " ");

export const clip = (text: string, length: number): string =>
  text.length <= length ? text : `${text.slice(0, length - 1).toWellFormed()}…`;

/** "a, b, c and 4 more". */
export function listSome(items: readonly string[], most = 3): string {
  const shown = items.slice(0, most).join(", ");
  return items.length > most ? `${shown} and ${items.length - most} more` : shown;
}

/** A word that a POSIX shell reads back unchanged. */
export const shellQuote = (word: string): string =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

export const formatBytes = (bytes: number): string =>
  bytes >= 1 << 20 ? `${+(bytes / (1 << 20)).toFixed(1)} MiB` : `${Math.ceil(bytes / 1024)} KiB`;
