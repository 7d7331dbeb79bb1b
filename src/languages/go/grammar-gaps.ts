// The valid Go that the grammar refuses. It reads all the rest of the standard library's source.

import type { Node } from "../tree-sitter/nodes";

/** A `new` whose argument is neither a bare name nor starts as only a type can. */
const NEW_OF_VALUE = /\bnew(?=\((?!(struct|map|chan|func|interface)\b|[*[(<]|[A-Za-z_][\w.]*\)))/g;

/**
 * The grammar wants a type after `new`, which has taken a value too since Go 1.26; under another name it is a plain
 * call. It also wants a line feed after the last declaration.
 */
export const respell = (source: string): string => `${source.replace(NEW_OF_VALUE, "nEw")}\n`;

/** Any other `new` of more than a type's name, a `make` that is not the built-in, or a method with type parameters. */
const DOUBTFUL = /\bnew\((?![*[\]]*[A-Za-z_][\w.]*\))|\bmake(?= :?=| func)|^func \([^()]*\) \w+\[/m;

export const isCertain = (_fault: Node, root: Node): boolean => !DOUBTFUL.test(root.text());
