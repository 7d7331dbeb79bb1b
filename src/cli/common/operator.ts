// What the `service` commands share.

import { onExit } from "../../core/cleanup";
import { usageError } from "../../core/errors";
import { ACCOUNT_PLANS } from "../../licensing/plans";
import { openStore, type Store } from "../../licensing/service/database";
import type { Args } from "../command";

export const DIR_ARG = {
  dir: { type: "string", required: true, valueHint: "PATH", description: "The service's folder" },
} as const satisfies Args;

export const EMAIL = { type: "string", valueHint: "ADDRESS", description: "The account" } as const;
export const PLAN = { type: "enum", options: ACCOUNT_PLANS, description: "The plan" } as const;

const MOST_DAYS = 366;

export const termArgs = (defaultDays: number) =>
  ({
    email: { ...EMAIL, required: true },
    days: {
      type: "string",
      valueHint: "N",
      description: `How long it is valid, up to ${MOST_DAYS} (default: ${defaultDays})`,
    },
    label: { type: "string", valueHint: "TEXT", description: "A note to know it by in `service grants`" },
  }) as const satisfies Args;

export function wholeNumber(flag: string, text: string, least: number, most: number): number {
  if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
  throw usageError(`${flag} cannot be '${text}'`, `Give a whole number from ${least} to ${most}.`);
}

export const daysOf = (text: string | undefined, defaultDays: number): number =>
  text === undefined ? defaultDays : wholeNumber("--days", text, 1, MOST_DAYS);

/** For an argument that only some of a command's actions take. */
export function needed<T>(value: T | undefined, label: string, command: string): T {
  if (value === undefined) throw usageError(`missing ${label}`, `Run \`shipmoor ${command} --help\`.`);
  return value;
}

/** Open until the process ends. Closing folds the journal into the database. */
export function storeIn(dir: string): Store {
  const store = openStore(dir);
  onExit(() => store.db.close());
  return store;
}
