import { randomBytes, randomInt } from "node:crypto";

/** Secrets are ours to choose and far too long to guess, so a plain SHA-256 stores them safely. */
export const newSecret = (): string => randomBytes(24).toString("hex");

export const newId = (): string => randomBytes(8).toString("hex");

/** RFC 8628, section 6.1: no vowels, so no words, and nothing that looks like a digit. */
const CODE_LETTERS = "BCDFGHJKLMNPQRSTVWXZ";

export function newUserCode(): string {
  const half = (): string => Array.from({ length: 4 }, () => CODE_LETTERS[randomInt(CODE_LETTERS.length)]).join("");
  return `${half()}-${half()}`;
}

/** A code as typed, without the case, dashes and spaces that mean nothing. */
export const bareUserCode = (typed: string): string => typed.toUpperCase().replace(/[^A-Z]/g, "");
