// Finding a name in a package needs only its declarations, which are a small part of its text.

const NOTABLE = /\/\/.*|\/\*[\s\S]*?\*\/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`[^`]*`|[{}]/g;
const METHOD = /^func \(.*\{\}$/gm;

/** The source with nothing between any braces, and without the methods. Braces that do not pair up leave it whole. */
export function declarationsIn(source: string): string {
  let [text, from, depth] = ["", 0, 0];
  for (const { 0: token, index } of source.matchAll(NOTABLE)) {
    if (token === "{" && depth++ === 0) text += source.slice(from, index + 1);
    else if (token === "}" && --depth === 0) from = index;
  }
  return depth === 0 ? (text + source.slice(from)).replace(METHOD, "") : source;
}
