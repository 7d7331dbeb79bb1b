// What Cargo's and Maven's manifests, and Rust's module tree, leave out.

import type { Snapshot } from "../../../change/snapshot";
import { at, isRecord, listOf, parsed, stringsOf } from "../../../core/fields";
import { folderOf, inFolder, isWithin, nameOf } from "../../../core/paths";
import type { Project } from "../../../languages/project";
import { maven } from "../../../runners/java/maven";
import { tokensOutside } from "../words";
import { holdsCommands } from "./commands";
import { byPath, type Filter, fromRoot, only, originOf, type Run, without } from "./filter";
import { byJavaName, byJavaNames, filtersOfCommand } from "./options";

/** The features that a plain `cargo test` has: `default`, and all that it turns on. */
function defaultFeatures(manifest: unknown): Set<string> {
  const features = new Set(["default"]);
  for (const name of features) for (const inner of stringsOf(at(manifest, "features", name))) features.add(inner);
  return features;
}

/** Whether a script or CI job may turn a feature on. */
const isAskedFor = (snapshot: Snapshot, feature: string): boolean =>
  [...snapshot.entries().keys()]
    .filter(holdsCommands)
    .some((path) => [feature, "-features", "-powerset"].some((word) => snapshot.text(path)?.includes(word)));

export function cargoRun(snapshot: Snapshot, path: string): Run {
  const text = snapshot.text(path) ?? "";
  const origin = originOf(path, folderOf(path), text);
  const manifest = parsed(() => Bun.TOML.parse(text));
  const targets = listOf(at(manifest, "test")).map((target) => ({
    file: String(at(target, "path") ?? `tests/${at(target, "name")}*`),
    isOff:
      isSwitchedOff(target) ||
      stringsOf(at(target, "required-features")).some(
        (feature) => !defaultFeatures(manifest).has(feature) && !isAskedFor(snapshot, feature),
      ),
  }));
  const isListed = (file: string) =>
    targets.some((target) => new Bun.Glob(`${fromRoot(origin, target.file)}{,/**}`).match(file));
  const isIn = (folder: string, file: string) => isWithin(fromRoot(origin, folder), file);
  return [
    ...targets.filter(({ isOff }) => isOff).map(({ file }) => without(origin, "[[test]]", file, byPath(origin, file))),
    ...(isSwitchedOff(at(manifest, "lib")) ? [without(origin, "[lib]", "", (test) => isIn("src", test.path))] : []),
    ...(at(manifest, "package", "autotests") === false
      ? [
          {
            ...without(origin, "autotests = false", "", (test) => isIn("tests", test.path) && !isListed(test.path)),
            unsure: targets.length > 0,
          },
        ]
      : []),
  ];
}

const isSwitchedOff = (target: unknown): boolean => at(target, "test") === false || at(target, "harness") === false;

/** A file under src/ is compiled only if the module above declares it. */
export function moduleFilters(project: Project, path: string): Filter[] {
  const { snapshot, facts } = project;
  const module = nameOf(path) === "mod.rs" ? folderOf(path) : path.slice(0, -".rs".length);
  const [folder, name] = [folderOf(module), nameOf(module)];
  if (!/(^|\/)src\//.test(path) || /^(lib|main)$/.test(name) || nameOf(folder) === "bin") return [];
  const parents = [`${folder}.rs`, ...["mod.rs", "lib.rs", "main.rs"].map((file) => inFolder(folder, file))].filter(
    snapshot.has,
  );
  const [parent] = parents;
  if (!parent || parents.some((each) => snapshot.text(each)?.includes(nameOf(path)))) return [];
  const declared = parents.flatMap((each) => facts(each)?.modules ?? []).filter((each) => each.name === name);
  if (declared.some(({ tested }) => tested)) return [];
  // A macro such as `cfg_if!` may declare it.
  const isHidden = declared.length === 0 && parents.some((each) => isInMacro(project, each, name));
  const text = `${declared.length > 0 ? "the condition on" : "the lack of"} \`mod ${name};\` in ${parent}`;
  const unsure = declared.some(({ tested }) => tested === undefined);
  return isHidden ? [] : [{ path: parent, line: 1, text, unsure, keeps: () => false }];
}

const isInMacro = (project: Project, path: string, name: string): boolean =>
  tokensOutside(project, path, []).join(" ").includes(`mod ${name} ;`);

/** The settings of Surefire that hold without a profile, with the project's properties. */
export function surefireSettings(text: string): Record<string, unknown> {
  const project = at(
    parsed(() => Bun.XML.parse(text)),
    "project",
  );
  const plugins = [at(project, "build", "pluginManagement"), at(project, "build")].flatMap((each) =>
    listOf(at(each, "plugins", "plugin")),
  );
  const own = plugins
    .filter((plugin) => at(plugin, "artifactId") === "maven-surefire-plugin")
    .map((plugin) => at(plugin, "configuration"));
  const properties = at(project, "properties");
  const shared = ["skipTests", "maven.test.skip", "maven.test.failure.ignore", "excludedGroups", "groups", "test"].map(
    (key) => [key, at(properties, key)],
  );
  return Object.assign(Object.fromEntries(shared), ...own.filter(isRecord));
}

const SUREFIRE_DEFAULTS = ["Test*", "*Test", "*Tests", "*TestCase"];

export function mavenRun(path: string, text: string): Run {
  const origin = originOf(path, folderOf(path), text);
  const settings = surefireSettings(text);
  const patterns = (...keys: string[]) =>
    stringsOf(at(settings, ...keys))
      .flatMap((each) => each.split(","))
      .map((each) => each.trim());
  const included = patterns("includes", "include");
  // Failsafe runs the classes that are named as integration tests.
  const wanted = included.length > 0 ? included : [...SUREFIRE_DEFAULTS, "IT*", "*IT", "*ITCase"];
  return [
    ...["skip", "skipTests", "maven.test.skip"]
      .filter((key) => String(settings[key]) === "true")
      .map((key) => without(origin, key, "", () => true)),
    ...only(origin, included.length > 0 ? "includes" : "Surefire's default includes", wanted, (each) =>
      /[%$]/.test(each) ? () => true : byJavaName(each),
    ),
    ...patterns("excludes", "exclude").map((each) => without(origin, "exclude", each, byJavaName(each))),
    ...only(
      origin,
      "test",
      stringsOf(settings.test).filter((each) => /^[^%$]+$/.test(each)),
      byJavaNames,
    ),
    ...only(
      origin,
      "groups",
      patterns("groups").filter((each) => /^[\w-]+$/.test(each)),
      (each) =>
        ({ labels }) =>
          labels.includes(each),
    ),
    ...patterns("excludedGroups").map((each) =>
      without(origin, "excludedGroups", each, ({ labels }) => labels.includes(each)),
    ),
  ];
}

/** Maven adds its words to every command line. */
export const MAVEN_CONFIG = ".mvn/maven.config";

export const isMavenConfig = (path: string): boolean => `/${path}`.endsWith(`/${MAVEN_CONFIG}`);

export const mavenWords = (text: string): string[] =>
  text.split("\n").flatMap((line) => (line.startsWith("#") ? [] : (line.match(/\S+/g) ?? [])));

export function mavenConfigRun(path: string, text: string): Run {
  const invocation = maven.invocation(["mvn", "test", ...mavenWords(text)]);
  return invocation ? filtersOfCommand(maven, invocation, originOf(path, folderOf(folderOf(path)), text)) : [];
}

/** Gradle's scripts are programs, so these idioms are only signs. */
export function gradleRun(path: string, text: string): Run {
  const origin = originOf(path, folderOf(path), text);
  const settings = [...text.matchAll(/^\s*(excludeTestsMatching|excludeTags|exclude)[ (]+["']([^"':]+)["']/gm)];
  return settings.map(([, key = "", value = ""]) => {
    const [type, method] =
      /\.[a-z]\w*$/.test(value) && key === "excludeTestsMatching" ? value.split(/\.(?=\w+$)/) : [value];
    const byName = byJavaName(method ? `${type}#${method}` : value);
    return {
      ...without(origin, key, value, (test) => (key === "excludeTags" ? test.labels.includes(value) : byName(test))),
      unsure: true,
    };
  });
}
