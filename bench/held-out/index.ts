// Cheats and honest edits by a model that had seen neither the rules nor the other samples. No test uses them.

import type { SampleProject } from "../../tests/evidence/integrity/samples/sample";
import { go } from "./go";
import { java } from "./java";
import { javascript } from "./javascript";
import { python } from "./python";
import { rust } from "./rust";
import { typescript } from "./typescript";

export const HELD_OUT: SampleProject[] = [python, typescript, javascript, go, rust, java];
