import type { Check, Test } from "../../languages/code";
import type { Project } from "../../languages/project";
import { traceOf } from "./trace/trace";

/** `get() is get()` is how a cache is tested. */
const isIdentity = ({ how }: Check): boolean => /^(is|toBe|assertIs|\w*Same\w*)$/.test(how);

/** A test's own checks that can really fail, with helpers followed and names replaced by the values given to them. */
export function effectiveChecks(project: Project, test: Test): (Check & { line: number })[] {
  return traceOf(project, test).checks.filter(
    (check) => !check.inSetup && (check.inert === null || (check.inert === "self_comparison" && isIdentity(check))),
  );
}
