import { causeOf } from "../core/errors";
import { homePath } from "../core/state";
import { namedKey, ownKey } from "./keys";
import { bundling, signerOf } from "./sign";
import type { Sign } from "./statement";

/**
 * Chooses how statements are signed. Call it before the work, so that a wrong key is refused at once.
 * Null, after a warning, where no key is named and none can be stored.
 */
export async function openSigning(keyless: boolean, warn: (text: string) => void): Promise<Sign | null> {
  if (keyless) return (await import("./keyless")).keylessSigning();
  const named = namedKey();
  if (named) return bundling(signerOf(named));
  try {
    return bundling(signerOf(ownKey()));
  } catch (error) {
    warn(
      `The statement will be unsigned: no key can be kept in ${homePath("keys")} (${causeOf(error)}). ` +
        "Set SHIPMOOR_SIGNING_KEY, or SHIPMOOR_HOME to a writable folder.",
    );
    return null;
  }
}
