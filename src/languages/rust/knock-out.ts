import { KNOCK_OUT_MESSAGE, type KnockOut } from "../code";
import { applyEdits, insertion } from "../edits";
import type { Facts } from "../facts";
import type { ParsedFile } from "../tree-sitter/language";
import { childOfKind, childrenOf, field, fieldText, findKinds, kindOf, type Node, spanOf } from "../tree-sitter/nodes";
import { attributesOf } from "./attributes";
import { typeName } from "./syntax";

const PRIMITIVES: [RegExp, string][] = [
  [/^bool$/, "false"],
  [/^[iu](\d+|size)$/, "0"],
  [/^f\d+$/, "0.0"],
  [/^char$/, "'\\0'"],
  [/^&('\w+ )?str$/, '""'],
  [/^&('\w+ )?\[[^;]*\]$/, "&[]"],
  [/^\(\)$/, "()"],
  [/^((std|core)::)?fmt::Result$/, "Ok(())"],
];

/** Standard types that have a default, with how many type arguments they take before a hasher or an allocator. */
const DEFAULTED = new Map(
  Object.entries({
    String: 0,
    PathBuf: 0,
    Duration: 0,
    Vec: 1,
    VecDeque: 1,
    HashSet: 1,
    BTreeSet: 1,
    HashMap: 2,
    BTreeMap: 2,
  }),
);

/** Whether a type's name means the standard library's here. */
function isStandard(type: Node, { declarations, imports }: Facts): boolean {
  const name = typeName(type);
  const standard = /^(::)?(std|core|alloc)\b/;
  if (/^[\w:]*::/.test(type.text())) return standard.test(type.text());
  const from = imports.find(({ names }) => names.some(({ local }) => local === name));
  return !declarations.some((each) => each.name === name) && (!from || standard.test(from.specifier));
}

/** The file's types that derive `Default` in every build and take no arguments. */
function defaultedIn(root: Node): Set<string> {
  const derivesDefault = (item: Node) =>
    !field(item, "type_parameters") &&
    attributesOf(item).some(
      ({ name, args, when }) =>
        name === "derive" && !when && childrenOf(args).some((each) => each.text() === "Default"),
    );
  const namesakes = Map.groupBy(findKinds(root, ["struct_item", "enum_item", "type_item"]), typeName);
  return new Set([...namesakes].flatMap(([name, items]) => (items.every(derivesDefault) ? [name] : [])));
}

interface Setting {
  facts: Facts;
  /** `Default::default()` cannot be called in a `const fn`. */
  isConst: boolean;
  derivesDefault(name: string): boolean;
}

/** An expression for a type's empty value, or null when we cannot be sure that one compiles. */
function emptyValue(type: Node | null | undefined, setting: Setting): string | null {
  const { facts, isConst } = setting;
  if (!type) return "()";
  const primitive = PRIMITIVES.find(([written]) => written.test(type.text()))?.[1];
  if (primitive) return primitive;
  const kind = kindOf(type);
  if (kind === "tuple_type") {
    const parts = childrenOf(type).map((part) => emptyValue(part, setting));
    return parts.includes(null) ? null : `(${parts.join(", ")},)`;
  }
  if (!/^(generic_type|(scoped_)?type_identifier)$/.test(kind)) return null;
  const [name, parameters] = [typeName(type), childrenOf(field(type, "type_arguments"))];
  // Crates keep `Result<T>` as an alias of the standard one.
  if (name === "Result" && parameters[0]) {
    const value = emptyValue(parameters[0], setting);
    return value && `Ok(${value})`;
  }
  if (!isConst && setting.derivesDefault(type.text())) return "Default::default()";
  if (!isStandard(type, facts)) return null;
  if (name === "Option") return "None";
  return DEFAULTED.get(name) === parameters.length && !isConst ? "Default::default()" : null;
}

export function knockOut({ facts, root, bodyOf }: ParsedFile, targets: readonly KnockOut[]): string {
  const defaulted = defaultedIn(root);
  const edits = targets.flatMap(({ fn, mode }) => {
    const body = bodyOf(fn);
    const item = body?.parent();
    if (!body || !item) return [];
    const result = field(item, "return_type");
    const isConst = /\bconst\b/.test(childOfKind(item, "function_modifiers")?.text() ?? "");
    // A closure's result has no written type to go by.
    const isKnown = mode === "empty" && (result || kindOf(item) === "function_item");
    const self = fieldText(item.parent()?.parent(), "type");
    const derivesDefault = (name: string) => defaulted.has(name === "Self" ? self : name);
    const value = isKnown ? emptyValue(result, { facts, isConst, derivesDefault }) : null;
    // `if true` keeps the rest reachable for the compiler, whose warnings a crate may deny.
    const exit = ` if true { ${value ? `return ${value}` : `panic!("${KNOCK_OUT_MESSAGE}")`}; }`;
    const { start, end } = spanOf(body);
    if (kindOf(body) !== "block") return [insertion(start, `{${exit} return `), insertion(end, " }")];
    const opening = body.children().findLast((child) => /^(\{|inner_attribute_item)$/.test(kindOf(child))) ?? body;
    return [insertion(spanOf(opening).end, exit)];
  });
  return applyEdits(facts.source, edits);
}
