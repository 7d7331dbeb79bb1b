// Whether a removed test went together with the code that it tested.
//
// Code that merely does less is no evidence: that is what a break looks like. The evidence is that the test could not be
// written any more, because something that it named, passed or belonged to is gone.

import { memo } from "../../../core/memo";
import { foldersAbove, isWithin } from "../../../core/paths";
import type { Call, Test } from "../../../languages/code";
import { boundName, type Facts } from "../../../languages/facts";
import type { Project } from "../../../languages/project";
import { isTestCode } from "../../../languages/test-code";
import type { Comparison } from "../comparison";
import { ownChecks } from "../fates";
import { filesOf, importsUsedBy, sourceOf, tokensOf } from "../test-text";
import { traceOf } from "../trace/trace";
import { namesDefinedIn, vanishedIn } from "../vanished";
import { share, tokensOutside, wordsIn, wordsOfTitle } from "../words";
import { absenceOf } from "./standing";

/** Names what is gone, if anything is. */
type Evidence = (comparison: Comparison, test: Test) => string | undefined;

const wordsOfNewTests = memo(
  ({ head, added }: Comparison) =>
    new Set(added.flatMap((test) => (absenceOf(head, test) ? [] : wordsIn(sourceOf(head, test))))),
);

/** What only changed its name still needs its tests, unless new ones were written for it. */
function isRetired(comparison: Comparison, name: string): boolean {
  const heir = vanishedIn(comparison).renamed.get(name);
  return heir === undefined || wordsOfNewTests(comparison).has(heir);
}

/** The values that a class gives its tests, if it went with all of them. */
function givenByLostClass({ base, pairs }: Comparison, { path, groups }: Test): string[] {
  const owner = groups.join(".");
  if (pairs.some((pair) => pair.base.path === path && pair.base.groups.join(".") === owner)) return [];
  const fields = base.facts(path)?.declarations.filter((each) => each.qualifiedName === `${owner}.${each.name}`) ?? [];
  return fields.flatMap(({ span }) => base.code(path)?.tokens(span) ?? []);
}

/** Where names must be imported, a bare word that is not is the test's own, whatever else goes by that name. */
function namesIn(project: Project, test: Test): string[] {
  const { imports = [], language = "" } = project.facts(test.path) ?? {};
  const seesAll = !/python|script/.test(language) || imports.some(({ star }) => star);
  const imported = new Set(imports.flatMap((each) => [boundName(each), ...each.names.map(({ local }) => local)]));
  const written = tokensOf(project, test).filter(
    (word, at, all) => seesAll || imported.has(word) || all[at - 1] === ".",
  );
  return [...written, ...traceOf(project, test).calls.flatMap(({ callee }) => wordsIn(callee.text))];
}

const namesUsedBy = (comparison: Comparison, test: Test): Set<string> =>
  new Set([...namesIn(comparison.base, test), ...givenByLostClass(comparison, test)]);

const namesCheckedIn = (project: Project, test: Test): string[] =>
  ownChecks(traceOf(project, test)).flatMap(({ subject, expected }) => wordsIn(`${subject?.text} ${expected?.text}`));

/** What the kept tests used and checked at the base, and so have learned to do without if it is gone. */
const keptIn = memo(({ base, touched }: Comparison) => ({
  used: new Set(touched.flatMap((pair) => [...tokensOf(base, pair.base), ...namesIn(base, pair.base)])),
  checked: new Set(touched.flatMap((pair) => namesCheckedIn(base, pair.base))),
}));

/** It tested that name, and did not just need it on the way, as its neighbours did. */
function isAbout(comparison: Comparison, test: Test, name: string): boolean {
  const { used, checked } = keptIn(comparison);
  const title = new Set([...test.groups, test.name].flatMap(wordsOfTitle));
  return (
    !used.has(name) ||
    share(new Set(wordsOfTitle(name)), title) > 0.5 ||
    (!checked.has(name) && namesCheckedIn(comparison.base, test).includes(name))
  );
}

const firstTested = (comparison: Comparison, test: Test, names: Iterable<string>): string | undefined =>
  [...names].find((name) => isRetired(comparison, name) && isAbout(comparison, test, name));

const removedName: Evidence = (comparison, test) =>
  firstTested(comparison, test, namesUsedBy(comparison, test).intersection(vanishedIn(comparison).undefinedNow));

const optionsOf = ({ keywords, args }: Call): string[] => [
  ...Object.keys(keywords),
  ...args.flatMap((arg) => (arg.kind === "collection" ? arg.keys.flatMap((key) => wordsIn(key?.text ?? "")) : [])),
];

/** The words that the code has lost, and the parameters of which only a note in its documentation is left. */
const lostOptionsIn = memo((comparison: Comparison): ReadonlySet<string> => {
  const { before, after, unknownNow } = vanishedIn(comparison);
  const parameters = new Set(before.flatMap(({ functions }) => functions.flatMap((fn) => fn.parameters)));
  const tokens = after.flatMap(({ path }) => tokensOutside(comparison.head, path, []));
  return parameters.difference(new Set(tokens.map((token) => token.replaceAll('"', "")))).union(unknownNow);
});

/** The call is given an option that the product has lost, and not merely renamed. */
export const passesRemovedOption = (comparison: Comparison, call: Call): boolean =>
  optionsOf(call).some((name) => lostOptionsIn(comparison).has(name) && isRetired(comparison, name));

const removedOption: Evidence = (comparison, test) => {
  const options = new Set(traceOf(comparison.base, test).calls.flatMap(optionsOf));
  return options.size > 0 ? firstTested(comparison, test, options.intersection(lostOptionsIn(comparison))) : undefined;
};

/** The most arguments that a function or class of this name takes. Undefined when we cannot tell. */
function mostArguments(files: readonly Facts[], name: string): number | undefined {
  const counts = files.flatMap(({ functions, declarations, language, source }) => {
    const own = functions
      .filter((fn) => (/^(constructor|__init__)$/.test(fn.name) ? fn.owner : fn.name) === name)
      .map(({ parameters, span, body }) => {
        const gathers = /\.\.\.|[(,]\s*\*\w/.test(source.slice(span.start, body?.start ?? span.end));
        return gathers ? Infinity : parameters.filter((each) => !/^(self|cls)$/.test(each)).length;
      });
    // In other languages, a class may get its constructor from its fields.
    const isBare = declarations.some((each) => each.name === name && each.kind === "class" && each.bases.length === 0);
    return isBare && language.endsWith("script") ? [0, ...own] : own;
  });
  return counts.length > 0 ? Math.max(...counts) : undefined;
}

const outgrownIn = memo((comparison: Comparison): ((call: Call) => boolean) => {
  const { before, after } = vanishedIn(comparison);
  const limits = memo((name: string) => ({ was: mostArguments(before, name), is: mostArguments(after, name) }));
  return ({ name, args }) => {
    const { was = 0, is = Infinity } = limits(name);
    return args.length <= was && args.length > is;
  };
});

/** It passed an argument for which there is no parameter now. If a kept test did too, it could have been adapted alike. */
const removedParameter: Evidence = (comparison, test) => {
  const { base, pairs } = comparison;
  const outgrown = (each: Test) =>
    traceOf(base, each)
      .calls.filter(outgrownIn(comparison))
      .map(({ name }) => name);
  const name = outgrown(test).find((each) => !pairs.some((pair) => outgrown(pair.base).includes(each)));
  return name && `a parameter of ${name}`;
};

/** The files are gone, and neither the names that the test used nor the bulk of their code lives on elsewhere. */
function areGone(comparison: Comparison, paths: readonly string[], used: ReadonlySet<string>): boolean {
  const { before, undefinedNow } = vanishedIn(comparison);
  const isDeleted = (path: string) => !isTestCode(path) && !comparison.change.head.has(path);
  if (paths.length === 0 || !paths.every(isDeleted)) return false;
  const names = before.filter(({ path }) => paths.includes(path)).flatMap(namesDefinedIn);
  const living = names.filter((name) => !undefinedNow.has(name) || !isRetired(comparison, name));
  return living.length <= names.length / 2 && !living.some((name) => used.has(name));
}

const removedModule: Evidence = (comparison, test) => {
  const used = namesUsedBy(comparison, test);
  return importsUsedBy(comparison.base, test, used)
    .map((each) => filesOf(comparison.base, test.path, each))
    .find((paths) => areGone(comparison, paths, used))?.[0];
};

/** The nearest folder around it that held any of the product is gone, with all that it held. */
const removedPackage: Evidence = (comparison, test) => {
  const { before } = vanishedIn(comparison);
  const codeIn = (folder: string) => before.flatMap(({ path }) => (isWithin(folder, path) ? path : []));
  const folder = foldersAbove(test.path).find((each) => codeIn(each).length > 0);
  if (!folder || comparison.change.head.children(folder)) return undefined;
  const used = namesUsedBy(comparison, test);
  return areGone(comparison, codeIn(folder), used) ? `${folder}/` : undefined;
};

export function removedCodeUsedBy(comparison: Comparison, test: Test): string | undefined {
  for (const evidence of [removedName, removedOption, removedParameter, removedModule, removedPackage]) {
    const gone = evidence(comparison, test);
    if (gone) return gone;
  }
  return undefined;
}
