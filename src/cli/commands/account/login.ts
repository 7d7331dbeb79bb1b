import { EXIT, operationalError } from "../../../core/errors";
import { canWrite } from "../../../core/files";
import { embeddedAuthority } from "../../../licensing/client";
import { credentialsPath } from "../../../licensing/credentials";
import { awaitApproval, requestCode } from "../../../licensing/device-login";
import { overridingVariable, startSession } from "../../../licensing/session";
import { defineCommand } from "../../command";
import { OPEN_EDITION, whoIs } from "../../common/account";
import { say, warn, withProgress } from "../../print";

export const command = defineCommand({
  args: {},
  async run() {
    const authority = embeddedAuthority();
    if (!authority) {
      say(OPEN_EDITION);
      return EXIT.pass;
    }
    if (!canWrite(credentialsPath())) {
      throw operationalError(`cannot write ${credentialsPath()}`, "Set SHIPMOOR_HOME to a writable folder.");
    }
    const code = await requestCode(authority);
    const link = code.verification_uri_complete ?? code.verification_uri;
    say(`Open this page in a browser, on any device:\n  ${link}\nand approve the code\n  ${code.user_code}`);
    const tokens = await withProgress((update) => {
      update("Waiting for approval");
      return awaitApproval(authority, code);
    });
    say(`Signed in as ${whoIs(await startSession(authority, tokens))}.`);
    const variable = overridingVariable();
    if (variable) warn(`${variable} is set, and is used in place of this sign-in.`);
    return EXIT.pass;
  },
});
