import type { Language } from "../language";
import { treeSitterLanguage } from "../tree-sitter/language";
import { dialect } from "./dialect";
import { resolver } from "./resolver";

export const python: Language = { ...treeSitterLanguage(dialect), resolver };
