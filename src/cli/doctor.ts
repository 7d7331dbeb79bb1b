import { anyFailed } from "../core/check";
import { EXIT } from "../core/errors";
import { plural } from "../core/text";
import { VERSION } from "../core/version";
import { diagnose } from "../setup/doctor/doctor";
import { checkLicense } from "./account";
import { sayChecks } from "./checks";
import { defineCommand } from "./command";
import { JSON_ARG } from "./emit";
import { sayJson } from "./print";
import { TARGET_ARG } from "./selection";

export const command = defineCommand({
  args: { ...TARGET_ARG, ...JSON_ARG },
  async run({ target = ".", json }) {
    const checks = await diagnose(target, [["licence", checkLicense]]);
    const ok = !anyFailed(checks);
    const count = (wanted: string): number => checks.filter(({ status }) => status === wanted).length;
    const tally = `${plural(count("failed"), "problem")}, ${plural(count("warning"), "warning")}`;
    if (json) sayJson({ schema_version: "shipmoor.doctor.v1", ok, version: VERSION, checks });
    else sayChecks(`${ok ? "OK" : "NOT OK"}  ${tally}`, checks);
    return ok ? EXIT.pass : EXIT.gate;
  },
});
