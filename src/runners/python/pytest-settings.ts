// Where pytest keeps its settings, and the options that they add to every run.

import type { Snapshot } from "../../change/snapshot";
import { at, parsed } from "../../core/fields";
import { iniSections } from "../../core/ini";
import { inFolder } from "../../core/paths";
import { readShellLine } from "../shell-line";

/** In the order in which pytest tries them. */
export const PYTEST_FILES = [
  "pytest.toml",
  ".pytest.toml",
  "pytest.ini",
  ".pytest.ini",
  "pyproject.toml",
  "tox.ini",
  "setup.cfg",
];

export function pytestSettings(name: string, text: string): unknown {
  if (!text || !PYTEST_FILES.includes(name)) return undefined;
  if (!name.endsWith(".toml"))
    return (
      iniSections(text).get(name === "setup.cfg" ? "tool:pytest" : "pytest") ??
      (name.includes("pytest") ? {} : undefined)
    );
  const document = parsed(() => Bun.TOML.parse(text));
  if (name !== "pyproject.toml") return at(document, "pytest") ?? {};
  return at(document, "tool", "pytest", "ini_options") ?? at(document, "tool", "pytest");
}

/** `addopts` is a list of words, or a string that is split as a shell would. */
export const wordsOf = (value: unknown): string[] =>
  Array.isArray(value)
    ? value.map(String)
    : (readShellLine(`words ${String(value ?? "").replaceAll("\n", " ")}`).steps[0]?.argv.slice(1) ?? []);

/** The `addopts` of the settings that apply in a folder. */
export function addedWords(snapshot: Snapshot, folder: string): string[] {
  const settings = PYTEST_FILES.values()
    .map((name) => pytestSettings(name, snapshot.text(inFolder(folder, name)) ?? ""))
    .find(Boolean);
  const options = at(settings, "addopts");
  return options ? wordsOf(options) : [];
}
