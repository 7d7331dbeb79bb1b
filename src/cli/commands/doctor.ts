import { anyFailed } from "../../core/check";
import { EXIT } from "../../core/errors";
import { plural } from "../../core/text";
import { VERSION } from "../../core/version";
import { diagnose } from "../../setup/doctor/doctor";
import { defineCommand } from "../command";
import { checkLicense } from "../common/account";
import { sayChecks } from "../common/checks";
import { JSON_ARG } from "../flags/output";
import { TARGET_ARG } from "../flags/selection";
import { sayJson } from "../print";

export const command = defineCommand({
  args: { ...TARGET_ARG, ...JSON_ARG },
  async run({ target = ".", json }) {
    const checks = await diagnose(target, [["licence", checkLicense]]);
    const ok = !anyFailed(checks);
    const count = (wanted: string): number => checks.filter(({ status }) => status === wanted).length;
    const tally = `${plural(count("failed"), "problem")}, ${plural(count("warning"), "warning")}`;
    if (json) await sayJson({ schema_version: "shipmoor.doctor.v1", ok, version: VERSION, checks });
    else sayChecks(`${ok ? "OK" : "NOT OK"}  ${tally}`, checks);
    return ok ? EXIT.pass : EXIT.gate;
  },
});
