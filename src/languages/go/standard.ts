import { lazy } from "../../core/memo";

interface Table {
  /** The release that it was made from: 26 for Go 1.26. */
  minor: number;
  /** Each package's names with spaces between, or null where they are not listed. */
  packages: Record<string, string | null>;
}

const table = lazy((): Table => require("./tables/standard.json"));

export const isStandard = (path: string): boolean => Object.hasOwn(table().packages, path);

export const standardNames = (path: string): string[] | undefined => table().packages[path]?.split(" ");

/** 22 for "1.22.3" and "go1.22"; NaN for anything else. */
export const minorOf = (version: string): number => Number(/^(?:go)?1\.(\d+)/.exec(version)?.[1]);

/** Whether a release may hold packages and names that the table lacks. */
export const isNewerThanTable = (version: string): boolean => minorOf(version) > table().minor;
