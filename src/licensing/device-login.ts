import { usageError } from "../core/errors";
import { type Authority, call, isRefusal, Unreachable } from "./client";
import { CLIENT_ID, DEVICE_GRANT, DeviceCode, PATHS, SLOW_DOWN_SECONDS, Tokens } from "./protocol";

const AGAIN = "Run `shipmoor login` again.";

export const requestCode = (authority: Authority): Promise<DeviceCode> =>
  call(authority, PATHS.deviceCode, DeviceCode, { form: { client_id: CLIENT_ID } });

/** Polls as RFC 8628, section 3.5, prescribes. */
export async function awaitApproval(
  authority: Authority,
  { device_code, expires_in, interval }: DeviceCode,
  wait = (seconds: number): Promise<void> => Bun.sleep(seconds * 1000),
): Promise<Tokens> {
  const form = { grant_type: DEVICE_GRANT, client_id: CLIENT_ID, device_code };
  let pause = interval;
  let outage: Unreachable | null = null;
  for (let waited = pause; waited <= expires_in; waited += pause) {
    await wait(pause);
    try {
      return await call(authority, PATHS.token, Tokens, { form });
    } catch (error) {
      outage = error instanceof Unreachable ? error : null;
      if (isRefusal(error, "expired_token")) break;
      if (isRefusal(error, "access_denied")) throw usageError("the sign-in was denied", AGAIN);
      if (outage) pause *= 2;
      else if (isRefusal(error, "slow_down")) pause += SLOW_DOWN_SECONDS;
      else if (!isRefusal(error, "authorization_pending")) throw error;
    }
  }
  throw outage ?? usageError("the code expired before it was approved", AGAIN);
}
