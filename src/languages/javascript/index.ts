import type { Language } from "../language";
import { factsOf } from "./facts";
import { resolverOf } from "./resolve";

/** Serves TypeScript and JavaScript. A plain scan never needs `Code`, so it is loaded on demand. */
export const javascript: Language = {
  facts: factsOf,
  isLightOnMemory: true,
  code: (facts) => (require("./code") as typeof import("./code")).codeOf(facts),
  resolver: resolverOf,
};
