import { javascript } from "../../../src/languages/javascript";

export const factsOf = (source, path = "a.ts") => javascript.facts(path, source);

export const codeOf = (source, path = "a.test.ts") => javascript.code(factsOf(source, path));
