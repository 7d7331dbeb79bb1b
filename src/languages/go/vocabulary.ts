import type { Call, Expr } from "../code";
import { dottedName, lastName, receiverOf } from "../exprs";
import type { Facts } from "../facts";
import { childrenOf, field, fieldText, findKinds, kindOf, type Node } from "../tree-sitter/nodes";
import type { Vocabulary } from "./assertions";
import { isFakeTester } from "./fake-testers";
import { usesGinkgo } from "./ginkgo";
import { localName } from "./imports";
import { namesOf, receiverTypeOf, typeName } from "./syntax";

const TESTER_TYPE = /^(\w+\.)?(TB|TestingT|CollectT)$|^(testing\.[TBF]|rapid\.T|(qt\.|check\.|gc\.)?C)$/;
const MAKES_ASSERTER = /^(assert|require|is)\.New(Relaxed)?$/;

/** Go by names across the file, not by scope: tests keep to one name for one job. */
export function vocabularyOf(facts: Facts, root: Node): Vocabulary {
  const packages = new Map(facts.imports.map((imported) => [localName(imported), imported.specifier]));
  const testers = new Set<string>();
  const asserters = new Set<string>();
  const isSuite = (type: string): boolean =>
    /suite$/i.test(type) ||
    facts.declarations.some(({ name, bases }) => name === type && bases.some((base) => /suite$/i.test(base))) ||
    facts.functions.some(({ owner, name }) => owner === type && /^(Test[A-Z_]|SetupTest$)/.test(name));

  for (const node of findKinds(root, [
    "parameter_declaration",
    "field_declaration",
    "short_var_declaration",
    "method_declaration",
  ])) {
    const kind = kindOf(node);
    if (kind === "method_declaration") {
      if (isSuite(receiverTypeOf(node))) asserters.add(fieldText(childrenOf(field(node, "receiver"))[0], "name"));
    } else if (kind === "short_var_declaration") {
      const maker = fieldText(childrenOf(field(node, "right"))[0], "function");
      if (MAKES_ASSERTER.test(maker) || /\.(Require|Assert)$/.test(maker)) asserters.add(fieldText(node, "left"));
      if (/^qt\.New$|\.T$/.test(maker) || isFakeTester(fieldText(node, "right"))) testers.add(fieldText(node, "left"));
    } else if (TESTER_TYPE.test(typeName(field(node, "type")))) for (const name of namesOf(node)) testers.add(name);
  }

  const isCallOf = (expr: Expr | null | undefined, name: RegExp) =>
    expr?.kind === "call" && name.test(dottedName(expr.callee));
  const isTester = (expr: Expr | null | undefined) =>
    !!expr && (testers.has(lastName(expr)) || isFakeTester(expr.text) || isCallOf(expr, /\.T$|^GinkgoT$/));
  return {
    isTester,
    isAsserter: (expr) =>
      asserters.has(dottedName(expr)) || isCallOf(expr, /\.(Require|Assert)$/) || isCallOf(expr, MAKES_ASSERTER),
    packageOf: (expr) => packages.get(dottedName(expr)),
    isGinkgos: ({ callee }, name) => dottedName(callee).replace("ginkgo.", "") === name && usesGinkgo(facts),
  };
}

const ROLES: [Call["role"], RegExp][] = [
  ["exit", /^(os|syscall)\.Exit$/],
  ["mock", /^(monkey\.Patch|gomonkey\.Apply|gostub\.Stub|mockey\.Mock)\w*$/],
  ["subtest", /^suite\.Run$/],
  ["inspect", /^(reflect\.Type(Of|For)|runtime\.FuncForPC|parser\.Parse(File|Dir))$/],
  ["read", /^((os|ioutil|fs)\.(ReadFile|ReadDir|Open|OpenFile|Stat|Lstat)|filepath\.(Glob|Walk|WalkDir))$/],
];

export function roleOf(call: Call, words: Vocabulary): Call["role"] {
  const receiver = receiverOf(call);
  if (words.isGinkgos(call, "Skip")) return "skip";
  if (words.isTester(receiver) || words.isAsserter(receiver)) {
    if (/^Skip(f|Now)?$/.test(call.name)) return "skip";
    if (call.name === "Run" || call.name === "Fuzz") return "subtest";
  }
  if (/^(Method|Field)ByName$/.test(call.name)) return "inspect";
  return ROLES.find(([, callee]) => callee.test(dottedName(call.callee)))?.[0] ?? null;
}
