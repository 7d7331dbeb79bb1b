import type { Finding } from "../../core/finding";
import type { Execution } from "../../trial/trial";
import type { CellStatus } from "../verdict";

export interface Gap {
  kind: string;
  message: string;
}

/** One kind of evidence about the whole change. */
export interface Cell {
  status: CellStatus;
  summary: string;
  /** What to do when it failed or was not checked. */
  remedy?: string;
  output?: string;
  findings?: Finding[];
  gaps?: Gap[];
  /** There is no pass while it is not checked. */
  essential?: boolean;
  /** It informs, and never bears on the verdict. */
  advisory?: boolean;
  /** Further fields for the JSON report. */
  facts?: Record<string, unknown>;
  executions?: Execution[];
}

export const gap = (kind: string, message: string): Gap => ({ kind, message });
