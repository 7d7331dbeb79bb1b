import type { Language } from "../language";
import { treeSitterLanguage } from "../tree-sitter/language";
import { dialect } from "./dialect";

export const python: Language = treeSitterLanguage(dialect);
