// The checks that involve no bound test.

import { posix } from "node:path";
import { MODE, type Snapshot } from "../change/snapshot";
import { folderOf } from "../core/paths";
import type { Execution } from "../trial/trial";
import type { Criterion } from "./acceptance/criteria";
import type { Cell } from "./cells/cell";
import { dataFormatOf, parseFault } from "./data-files";
import { type Conclusion, cannotCheck, unsatisfied } from "./proof/conclusion";

export function fromCell(name: string, { status, summary, remedy = "" }: Cell): Conclusion {
  if (status === "passed") return { result: "satisfied", reason: `${name}: ${summary}` };
  return (status === "failed" ? unsatisfied : cannotCheck)(`${name}: ${summary}`, remedy);
}

export function fromCommand({ command, exitCode, trouble, output }: Execution): Conclusion {
  if (exitCode === 0) return { result: "satisfied", reason: `${command} exited 0` };
  if (exitCode !== null) return unsatisfied(`${command} exited ${exitCode}`, "Make the command succeed.", output);
  return cannotCheck(`${command}: ${trouble}`, "Let the command finish, or raise tests.timeout.", output);
}

export function checkArtifact(snapshot: Snapshot, { path: typed = "", contains }: Criterion): Conclusion {
  const named = posix.normalize(typed).replace(/\/$/, "");
  const isLink = snapshot.entry(named)?.mode === MODE.symlink;
  const path = isLink ? posix.join(folderOf(named), snapshot.text(named) ?? "") : named;
  if (contains.length === 0 && snapshot.children(path)) return { result: "satisfied", reason: `${named}/ holds files` };

  const text = snapshot.text(path)?.normalize("NFC");
  if (text === undefined) return unsatisfied(`${named} does not exist`, `Add ${named}, where git does not ignore it.`);
  if (text.trim() === "") return unsatisfied(`${named} is empty`, `Fill in ${named}.`);
  const format = dataFormatOf(path);
  const fault = format && parseFault(format, text);
  if (fault) return unsatisfied(`${named} is not valid ${format}: ${fault}`, `Mend the syntax of ${named}.`);
  const lacking = contains.find((words) => !text.includes(words.normalize("NFC")));
  if (lacking !== undefined)
    return unsatisfied(`${named} does not contain ${JSON.stringify(lacking)}`, `Add it to ${named}.`);
  const holding =
    contains.length > 0 ? ` and contains ${contains.map((words) => JSON.stringify(words)).join(", ")}` : "";
  return { result: "satisfied", reason: `${named} ${format ? "parses" : "exists"}${holding}` };
}

export const JUDGMENT = cannotCheck("a matter of judgment, which no check can settle", "Have a person review it.");
