import type { Check, Test } from "../../languages/code";
import type { Project } from "../../languages/project";

/** A test's checks that can really fail, with helpers followed and names replaced by the values given to them. */
export declare function effectiveChecks(project: Project, test: Test): (Check & { line: number })[];
