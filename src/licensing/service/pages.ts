import type { Decision } from "./device-codes";

const STYLE = `
:root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif; }
body { margin: 0; padding: 8vh 1.25rem; }
main { max-width: 24rem; margin: auto; }
h1 { margin: 0 0 .5rem; font-size: 1.5rem; }
label { display: block; margin-top: 1rem; font-weight: 600; }
input, button { box-sizing: border-box; padding: .6rem .75rem; border: 1px solid #888; border-radius: 6px; font: inherit; }
input { width: 100%; margin-top: .25rem; }
#user_code { font-family: ui-monospace, monospace; letter-spacing: .15em; text-transform: uppercase; }
small { display: block; margin-top: .25rem; opacity: .8; }
.buttons { display: flex; gap: .75rem; margin-top: 1.5rem; }
button { flex: 1; cursor: pointer; }
button[value=approve] { border-color: #1d4ed8; background: #1d4ed8; color: #fff; font-weight: 600; }
[role=alert] { padding: .6rem .75rem; border-left: 4px solid #dc2626; background: #dc26261f; }
`;

const STYLE_HASH = Bun.CryptoHasher.hash("sha256", STYLE, "base64");

const HEADERS = {
  "content-type": "text/html; charset=utf-8",
  "content-security-policy": `default-src 'none'; style-src 'sha256-${STYLE_HASH}'; form-action 'self'; frame-ancestors 'none'`,
  "cache-control": "no-store",
  "referrer-policy": "no-referrer",
  "x-content-type-options": "nosniff",
};

function page(title: string, body: string, status = 200): Response {
  const html = `<!doctype html>
<html lang="en">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<style>${STYLE}</style>
<main>
<h1>${title}</h1>
${body}
</main>
</html>
`;
  return new Response(html, { status, headers: HEADERS });
}

export function formPage(typed: { user_code: string; email: string }, problem?: { status: number; text: string }) {
  const body = `<p>Approve only if you just ran <code>shipmoor login</code> yourself, and your terminal shows this code.</p>
${problem ? `<p role="alert">${problem.text}</p>` : ""}
<form method="post">
<label for="user_code">Code</label>
<input id="user_code" name="user_code" value="${Bun.escapeHTML(typed.user_code)}" placeholder="XXXX-XXXX" autocomplete="off" spellcheck="false" required>
<label for="email">Email</label>
<input id="email" name="email" value="${Bun.escapeHTML(typed.email)}" inputmode="email" autocomplete="username" spellcheck="false" required>
<label for="secret">Account secret</label>
<input id="secret" name="secret" type="password" autocomplete="current-password" aria-describedby="hint" required>
<small id="hint">Your operator gave it to you with your account.</small>
<div class="buttons">
<button name="decision" value="approve">Approve</button>
<button name="decision" value="deny">Deny</button>
</div>
</form>`;
  return page("Sign in to shipmoor", body, problem?.status);
}

export const outcomePage = (decision: Decision): Response =>
  decision === "approve"
    ? page("Sign-in approved", "<p>You can close this page and go back to your terminal.</p>")
    : page("Sign-in denied", "<p>Nobody was signed in, and the code no longer works.</p>");
