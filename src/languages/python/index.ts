import type { Language } from "../language";
import { treeSitterLanguage } from "../tree-sitter/language";
import { dialect } from "./dialect";
import { outline } from "./facts/gather";
import { resolver } from "./resolver";

export const python: Language = { ...treeSitterLanguage(dialect), outline, isLightOnMemory: true, resolver };
