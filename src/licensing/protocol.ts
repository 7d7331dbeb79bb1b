// What the client and the service say to each other. Requests are forms, and replies are JSON.

import { z } from "zod";

export const PATHS = {
  deviceCode: "/oauth/device_authorization",
  token: "/oauth/token",
  revoke: "/oauth/revoke",
  approval: "/device",
  usage: "/v1/usage",
  admissions: "/v1/admissions",
  health: "/healthz",
} as const;

export const CLIENT_ID = "shipmoor-cli";
export const DEVICE_GRANT = "urn:ietf:params:oauth:grant-type:device_code";
/** RFC 8628, section 3.5. */
export const POLL_SECONDS = 5;
export const SLOW_DOWN_SECONDS = 5;

export const DeviceCode = z.object({
  device_code: z.string(),
  user_code: z.string(),
  verification_uri: z.string(),
  verification_uri_complete: z.string().optional(),
  expires_in: z.number().positive(),
  interval: z.number().positive().default(POLL_SECONDS),
});
export type DeviceCode = z.infer<typeof DeviceCode>;

/** The access token is the licence. */
export const Tokens = z.object({ access_token: z.string(), refresh_token: z.string() });
export type Tokens = z.infer<typeof Tokens>;

export const Usage = z.object({
  month: z.string(),
  used: z.number(),
  limit: z.number().nullable(),
  renews_on: z.string(),
});
export type Usage = z.infer<typeof Usage>;

export const Admission = z.object({ receipt: z.string(), usage: Usage });
export type Admission = z.infer<typeof Admission>;

/** RFC 6749, section 5.2. */
export const Refusal = z.object({ error: z.string(), error_description: z.string().optional() });
export type Refusal = z.infer<typeof Refusal>;

const isLoopback = ({ hostname }: URL): boolean =>
  hostname === "localhost" || hostname === "[::1]" || /^127(\.\d+){3}$/.test(hostname);

/** Whether credentials may be sent there: over HTTPS, or without leaving the machine. */
export function isPrivateChannel(address: string): boolean {
  const url = URL.parse(address);
  return url !== null && (url.protocol === "https:" || (url.protocol === "http:" && isLoopback(url)));
}
