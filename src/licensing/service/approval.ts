// The page on which a user approves or denies a sign-in.

import { z } from "zod";
import { MINUTE } from "../time";
import { authenticate } from "./accounts";
import { decide } from "./device-codes";
import { type Handler, readForm } from "./http";
import { WINDOW_SECONDS } from "./limiter";
import { formPage, outcomePage } from "./pages";

const Form = z.object({
  user_code: z.string(),
  email: z.string(),
  secret: z.string(),
  decision: z.enum(["approve", "deny"]),
});

export const showApproval: Handler = ({ request }) =>
  formPage({ user_code: new URL(request.url).searchParams.get("user_code") ?? "", email: "" });

export const submitApproval: Handler = async ({ store, request, address, limits: { guesses } }) => {
  const form = await readForm(request, Form);
  const account = authenticate(store, form.email, form.secret);
  // Wrong guesses count against an account only once it is proven, so that a stranger cannot lock its owner out.
  const guessers = [`address ${address}`, ...(account ? [`account ${account.email}`] : [])];
  if (guessers.some(guesses.isSpent)) {
    return formPage(form, { status: 429, text: `Too many wrong tries. Wait ${WINDOW_SECONDS / MINUTE} minutes.` });
  }
  if (account && decide(store, form.user_code, account.email, form.decision)) return outcomePage(form.decision);
  guessers.forEach(guesses.count);
  const text = account
    ? "That code is wrong, used or expired. Check it, or run shipmoor login again."
    : "That email and secret do not match an active account.";
  return formPage(form, { status: account ? 400 : 403, text });
};
