import type { Launch } from "../wrappers";
import type { ProjectFiles } from "./workspaces";

/** Shell text that a program hands to a new shell. */
export interface InnerScript {
  source: string;
  /** Its name, where the project defines it: "npm test". */
  label?: string;
  folder: string | null;
  env?: Record<string, string>;
  /** The program goes on when it fails. */
  masked?: boolean;
  errexit?: boolean;
  pipefail?: boolean;
}

/** The scripts that a program would run, in order. Null when it takes more than we read to tell. */
export type ScriptReader = (launch: Launch, files: ProjectFiles) => InnerScript[] | null;
