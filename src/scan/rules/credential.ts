import { sha256 } from "../../core/hash";
import { CREDENTIALS } from "../../core/secrets";
import type { ScannedFile } from "../file";
import { type Fault, inScripts, type Rule } from "../rule";

const SAMPLE_FILE =
  /[._-](example|sample|template|dist)(\.\w+)?$|[._]test\.\w+\.\w+$|(^|\/)(testing|mocks?|stories|test[\w-]*)\//i;
const MADE_UP = /example|sample|dummy|fake|placeholder|your|redacted|changeme|xxxx|(.)\1{5}|abcdef|123456|012345/i;
/** A Firebase web key names a project, and is meant to be published. */
const PUBLIC_KEY_FILE = /authDomain|firebase|mobilesdk_app_id/i;

// In two parts, so that this file holds no key.
const KEY = ["ghp", "R4nT8kWq2ZxVb7Lm9YdC3sHf6JpA1uEo5GiN"].join("_");

export const credential: Rule = {
  name: "secret.credential",
  severity: "critical",
  summary: "A live-looking provider key or private key",
  why: "Once it is pushed, a key stays in the history for everyone who can read the repository.",
  limits:
    "Only keys with an issuer's own format count, in source and any other text file. Tests, examples and values that are plainly made up are left alone. The key itself is never printed.",
  fix: "Revoke the key, and read its replacement from the environment or a secret store.",
  examples: {
    python: { bad: `TOKEN = "${KEY}"`, good: 'import os\n\nTOKEN = os.environ["GITHUB_TOKEN"]' },
    ...inScripts({ bad: `export const token = "${KEY}";`, good: "export const token = process.env.GITHUB_TOKEN;" }),
    go: {
      bad: `package orders\n\nvar token = "${KEY}"`,
      good: 'package orders\n\nimport "os"\n\nvar token = os.Getenv("GITHUB_TOKEN")',
    },
    text: { bad: `token: ${KEY}`, good: "token_variable: GITHUB_TOKEN" },
  },
  check: (file) => (file.role === "product" && !SAMPLE_FILE.test(file.path) ? keysIn(file) : []),
};

function looksLive(name: string, key: string, source: string): boolean {
  // Code that only names the header, or fills in the body from a variable, holds no key.
  if (name === "private key") return /[A-Za-z0-9+/]{60}/.test(key) && !/\.{3}|…/.test(key);
  if (name === "Google API key" && PUBLIC_KEY_FILE.test(source)) return false;
  return !MADE_UP.test(key) && new Set(key).size >= 10 && (name === "AWS access key" || /\d/.test(key.slice(4)));
}

function keysIn({ source }: ScannedFile): Fault[] {
  return CREDENTIALS.flatMap(({ name, pattern }) =>
    [...source.matchAll(pattern)]
      .filter(([key]) => looksLive(name, key, source))
      .map(({ 0: key, index }) => ({
        line: source.slice(0, index).split("\n").length,
        message: `This looks like a live ${name}.`,
        identity: sha256(key),
        evidence: { kind: name },
      })),
  );
}
