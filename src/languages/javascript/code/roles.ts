import type { Call } from "../../code";
import { type CallNode, calledName, callTaking, functionAround, isFunction, type Node, unwrap } from "../ast";
import { chainOf, dottedChain } from "./chains";
import type { Reader } from "./reader";

const ROLES: [Call["role"], RegExp][] = [
  ["exit", /^(process\.(exit|abort|reallyExit)|exit)$/],
  ["mock", /^(vi|jest)\.(mock|doMock|spyOn|stubGlobal|replaceProperty|unstable_mockModule|setMock)$|^spyOn$/],
  ["mock", /(^|\.)mock\.(method|module|getter|setter|property)$|^(sinon|td)\.(\w+\.)?(stub|replace|replaceEsm|mock)$/],
  ["mock", /\.mock(Implementation|ReturnValue|ResolvedValue|RejectedValue)(Once)?$/],
  [
    "read",
    /^fs\.(promises\.)?(readFile|exists|access|l?stat|readdir|open|glob|pathExists|readJson)(Sync)?$|^Bun\.file$/,
  ],
  ["inspect", /^(Reflect\.(has|ownKeys)|Object\.(hasOwn|getOwnProperty\w+)|require\.resolve|import\.meta\.resolve)$/],
];

function ownerOf(expression: Node): Node {
  const node = unwrap(expression);
  return node.type === "MemberExpression" ? ownerOf(node.object) : node;
}

/** Whether a call is made on what the runner hands to a test: `t`, `ctx`, a part of it, or Mocha's `this`. */
export function isOnContext(reader: Reader, call: CallNode): boolean {
  const root = ownerOf(call.callee);
  const binding = root.type === "Identifier" ? reader.bindingOf(root.name, root) : undefined;
  const fn = root.type === "ThisExpression" ? functionAround(root) : binding?.isParameter && binding.node;
  if (!fn) return false;
  const runner = callTaking(fn);
  if (!runner) return root.type === "Identifier" && /^(t|ctx)$/.test(root.name);
  return reader.blockOf(runner) !== undefined || roleOf(reader, runner) === "subtest";
}

function isInsideTest(reader: Reader, node: Node): boolean {
  const fn = functionAround(node);
  return fn !== undefined && (reader.blockOf(callTaking(fn))?.kind === "test" || isInsideTest(reader, fn));
}

export function roleOf(reader: Reader, call: CallNode): Call["role"] {
  const name = calledName(call);
  const dotted = dottedChain(chainOf(reader, call));
  if (/^(skip|todo)$/.test(name) && isOnContext(reader, call)) return "skip";
  if (/^(pending|test\.(skip|fixme))$/.test(dotted) && !call.arguments.some(isFunction) && isInsideTest(reader, call))
    return "skip";
  if (/^(test|step)$/.test(name) && call.arguments.some(isFunction) && isOnContext(reader, call)) return "subtest";
  const block = reader.blockOf(call);
  if (block?.kind === "test" && isInsideTest(reader, call)) return "subtest";
  return ROLES.find(([, pattern]) => pattern.test(dotted))?.[0] ?? null;
}
