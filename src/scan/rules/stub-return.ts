import { inScripts, type Rule } from "../rule";
import { admitsStub, concreteFunctions, functionFault } from "../stubs";

export const stubReturn: Rule = {
  name: "placeholder.stub_return",
  severity: "medium",
  summary: 'A function that returns a constant beside "for now" or TODO',
  why: "A made-up answer passes for a real one. In a permission check or a validator, it lets everything through.",
  limits: "A constant with no such comment is left alone, and so are tests, examples, fakes and null objects.",
  fix: "Work out the real answer.",
  examples: {
    python: {
      bad: "def may_refund(user):\n    return True  # allow everyone for now",
      good: 'def may_refund(user):\n    return "billing" in user.roles',
    },
    ...inScripts({
      bad: "export function mayRefund(user) {\n  // TODO: check the roles\n  return true;\n}",
      good: 'export function mayRefund(user) {\n  return user.roles.includes("billing");\n}',
    }),
    go: {
      bad: "package orders\n\nfunc MayRefund(role string) bool {\n\t// TODO: check the role\n\treturn true\n}",
      good: 'package orders\n\nfunc MayRefund(role string) bool {\n\treturn role == "billing"\n}',
    },
  },
  check: (file) =>
    concreteFunctions(file, "constant")
      .filter((fn) => admitsStub(file, fn))
      .map((fn) => functionFault(file, fn, "returns a constant, and its comment says that it is unfinished")),
};
