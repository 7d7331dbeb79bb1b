// Soft assertions only collect their failures, until `assertAll` reports them.

import { field, fieldText, findNames, kindOf, type Node } from "../tree-sitter/nodes";
import { typeName } from "./syntax";

/** `softly` in `softly.assertThat(a).isEqualTo(b)`. */
function startOf(chain: Node | null): Node | null {
  return kindOf(chain) === "method_invocation" ? startOf(field(chain, "object")) : chain;
}

const makesCollector = (node: Node | null): boolean =>
  kindOf(node) === "variable_declarator" && /^SoftAssert(ions)?$/.test(typeName(field(field(node, "value"), "type")));

const addsCheck = (node: Node | null): boolean =>
  kindOf(node) === "method_invocation" && /^assert(?!All$)/.test(fieldText(node, "name"));

/** The call adds a check to a collector that its method makes, and does nothing else with. */
export function isNeverReported(call: Node): boolean {
  const start = startOf(call);
  if (!start || kindOf(start) !== "identifier") return false;
  const method = call.ancestors().findLast((each) => kindOf(each) === "method_declaration");
  const uses = method
    ? findNames(method, ["identifier"], [RegExp.escape(start.text())]).map((each) => each.parent())
    : [];
  return uses.some(makesCollector) && uses.every((use) => makesCollector(use) || addsCheck(use));
}
