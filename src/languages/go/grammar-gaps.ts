// The valid Go that the grammar refuses. It reads all the rest of the standard library's source.

import type { Node } from "../tree-sitter/nodes";

const NEW_OF_VALUE = /\bnew(?=\((?!(struct|map|chan|func|interface)\b)([\d"'`!&-]|[\w.]+[({ ]))/g;

/** The grammar wants a type after `new`, which has taken a value too since Go 1.26. Under another name it is a plain call. */
export const respell = (source: string): string => source.replace(NEW_OF_VALUE, "nEw");

/** Any other `new` of more than a type's name, or a method with type parameters. */
const DOUBTFUL = /\bnew\((?![*[\]]*[A-Za-z_][\w.]*\))|^func \([^()]*\) \w+\[/m;

export const isCertain = (_fault: Node, root: Node): boolean => !DOUBTFUL.test(root.text());
