import { lazy } from "./memo";

/** Credentials that their issuer's format gives away. */
export const CREDENTIALS: readonly { name: string; pattern: RegExp }[] = [
  { name: "AWS access key", pattern: /\b(?:AKIA|ASIA)[A-Z0-9]{16}\b/g },
  { name: "GitHub token", pattern: /\b(?:gh[pousr]_[A-Za-z0-9]{36,255}|github_pat_\w{60,255})/g },
  { name: "GitLab token", pattern: /\bglpat-[\w-]{20,255}/g },
  { name: "Anthropic API key", pattern: /\bsk-ant-[\w-]{24,255}/g },
  { name: "OpenAI API key", pattern: /\bsk-(?:(?:proj|svcacct|admin)-[\w-]{24,255}|[A-Za-z0-9]{32,255})/g },
  { name: "Stripe live key", pattern: /\b[rs]k_live_[A-Za-z0-9]{16,255}/g },
  { name: "Slack token", pattern: /\bxox[abeprs]-[A-Za-z0-9-]{20,255}/g },
  { name: "Slack webhook", pattern: /hooks\.slack\.com\/services\/T\w{6,20}\/B\w{6,20}\/\w{20,64}/g },
  { name: "Google API key", pattern: /\bAIza[\w-]{35}/g },
  { name: "npm token", pattern: /\bnpm_[A-Za-z0-9]{36}\b/g },
  { name: "PyPI token", pattern: /\bpypi-AgE[\w-]{50,1000}/g },
  { name: "Hugging Face token", pattern: /\bhf_[A-Za-z0-9]{34}\b/g },
  { name: "SendGrid key", pattern: /\bSG\.[\w-]{22}\.[\w-]{43}/g },
  {
    name: "private key",
    pattern:
      /-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:[\s\S]{40,16000}?-----END [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----|(?:\\n|\s)[\w+/=\s\\]{40,16000})/g,
  },
];

/** In a string literal or a URL a key may follow an escape, where no word starts. Group 1 is kept. */
const escapedCredentials = lazy(() =>
  CREDENTIALS.filter(({ pattern }) => pattern.source.startsWith("\\b")).map(
    ({ pattern }) => new RegExp(String.raw`(\\[nrt]|%[\dA-F]{2})${pattern.source.slice(2)}`, "g"),
  ),
);

/** What stands between a name and its value, with or without a type: `=`, `": `, ` := `, ` => `, `: str = `. */
const ASSIGNED = String.raw`["']?\s{0,3}(?::\s?[\w&[\]]{1,20}\s{1,3}=|:=|=>|[:=])\s{0,3}`;
const KEY_NAME = String.raw`(?:secret|token|passw(?:or)?d|(?:api|access|private)[_-]?key)\w{0,20}`;

/** Values that only their surroundings mark as secret: worth hiding, too uncertain to report. Group 1 is kept. */
const LIKELY_SECRETS = [
  /(:\/\/[^\s:/@]{0,100}:)[^\s/@]{3,200}(?=@)/g,
  /(\b(?:Bearer|Basic) )(?=[\w.~+/=-]{0,200}\d)[\w.~+/=-]{20,4000}/g,
  /()\beyJ[\w-]{8,2000}\.eyJ[\w-]{8,8000}\.[\w-]{8,2000}/g,
  new RegExp(String.raw`(${KEY_NAME}${ASSIGNED}["']?)(?=[\w+/=-]{0,200}\d)[\w+/=-]{16,200}(?![\w(.])`, "gi"),
  // People choose passwords, so they have no form. One that opens like a placeholder is left.
  new RegExp(String.raw`(pass(?:word|wd|phrase)${ASSIGNED}["'])(?![$<{%])[^\s"']{8,200}(?=["'])`, "gi"),
];

const MASK = "[masked]";

/** Tests print their environment, so the values of secret-sounding variables are hidden wherever they turn up. */
const environmentSecrets = lazy(() =>
  Object.entries(process.env).flatMap(([name, value = ""]) =>
    /(SECRET|TOKEN|PASSWORD|API_?KEY|ACCESS_KEY|PRIVATE_KEY)S?$/i.test(name) && /^[^/].{11,}/s.test(value)
      ? [value]
      : [],
  ),
);

/** Hides secrets, and keeps the line count so that line numbers still hold. */
export function maskSecrets(text: string): string {
  if (text.length < 12) return text;
  const hide = (secret: string): string => MASK + secret.replace(/[^\n]+/g, "");
  let masked = text;
  for (const { pattern } of CREDENTIALS) masked = masked.replace(pattern, hide);
  for (const pattern of [...escapedCredentials(), ...LIKELY_SECRETS]) masked = masked.replace(pattern, `$1${MASK}`);
  for (const value of environmentSecrets()) masked = masked.replaceAll(value, hide);
  return masked;
}
