import { go } from "./go";
import { java } from "./java";
import { javascript } from "./javascript";
import { python } from "./python";
import { rust } from "./rust";
import { typescript } from "./typescript";

export const PROJECTS = [python, javascript, typescript, go, rust, java];
