// What can be told of a distribution's import names without installing it.

import { lazy, memo } from "../../../core/memo";

interface Table {
  /** Read from real installs, so the table also holds all that these pull in. */
  measured: Record<string, string>;
  listed: Record<string, string>;
}

const table = lazy((): Table => require("../tables/distributions.json"));

/** A distribution's name as installers compare it. */
export const normalName = memo((name: string): string => name.toLowerCase().replace(/[-_.]+/g, "-"));

const squashed = memo((name: string): string => name.toLowerCase().replace(/[-_.]/g, ""));

export const isMeasured = (distribution: string): boolean => Object.hasOwn(table().measured, distribution);

const tabledNames = memo((distribution: string): string[] => {
  const parts = [table().measured, table().listed].filter((part) => Object.hasOwn(part, distribution));
  return parts.flatMap((part) => part[distribution]?.split(" ") ?? []);
});

export const isTabled = (distribution: string): boolean => tabledNames(distribution).length > 0;

const wellKnown = lazy(
  () => new Set(Object.values(table()).flatMap((part) => Object.values(part).join(" ").split(" "))),
);

/** Whether some real distribution is known to be imported by this name. */
export const isWellKnown = (top: string): boolean => wellKnown().has(top);

const BUILD_SUFFIX = /-(binary|headless|cpu|gpu|slim|ng|lite)$/;
const PREFIX = /^(python3?-|py-?|django-?|apache-)/;
const SUFFIX = /(-(python3?|py|client|sdk|api|lib)|\d)$/;

/** "python-dateutil" is also "dateutil". */
const stemsOf = memo((distribution: string): string[] => {
  const plain = distribution.replace(BUILD_SUFFIX, "");
  const stems = [plain, plain.replace(PREFIX, "")];
  return [...stems, ...stems.map((stem) => stem.replace(SUFFIX, ""))];
});

/** Whether a distribution is named after the module or a package above it: "acme-db" for `acme.db.models`. */
export const isNamedAfter = (distribution: string, parts: readonly string[]): boolean =>
  distribution.startsWith(normalName(parts[0] ?? "")) &&
  parts.some((_, at) => normalName(parts.slice(0, at + 1).join("-")) === distribution);

/** Whether a distribution provides the module, by the table or by the usual ways of naming. */
export function provides(distribution: string, parts: readonly string[]): boolean {
  const top = parts[0] as string;
  const stems = stemsOf(distribution);
  if (tabledNames(distribution).includes(top) || tabledNames(stems[0] as string).includes(top)) return true;
  if (isMeasured(distribution)) return false;
  if (top.includes("_") && distribution.startsWith(`${normalName(top)}-`)) return true;
  return stems.some((stem) => isNamedAfter(stem, parts) || squashed(stem) === squashed(top));
}

/** Whether the two names are alike enough that the distribution may provide the module. */
export function mayProvide(distribution: string, top: string): boolean {
  if (isMeasured(distribution)) return false;
  const name = squashed(top);
  const initials = distribution.replace(/(\w)\w*-?/g, "$1");
  const stems = stemsOf(distribution).map(squashed);
  return (
    name === initials ||
    (name.length >= 3 && squashed(distribution).includes(name)) ||
    stems.some((stem) => stem.length >= 4 && name.includes(stem))
  );
}
