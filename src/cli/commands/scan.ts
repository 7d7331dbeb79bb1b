import { sortFindings } from "../../core/finding";
import { loadParsers } from "../../languages/registry";
import { scanReport } from "../../report/scan";
import { scan } from "../../scan/scan";
import { defineCommand } from "../command";
import { emitterFor, OUTPUT_ARGS } from "../flags/output";
import { FAIL_ON_ARG, openSelected, SELECTION_ARGS } from "../flags/selection";
import { withProgress } from "../print";

export const command = defineCommand({
  args: { ...SELECTION_ARGS, ...FAIL_ON_ARG, ...OUTPUT_ARGS },
  async run(flags) {
    const emit = emitterFor(flags);
    const opening = openSelected(flags, { worksOutsideGit: true });
    loadParsers(flags.target ? [flags.target] : []);
    const { change, policy } = await opening;
    const result = await withProgress((update) => {
      update("Scanning");
      return scan(change, policy);
    });
    const findings = sortFindings([...result.findings, ...policy.findings]);
    return emit(scanReport(change, { ...result, findings }, flags["fail-on"] ?? policy.config.thresholds.fail_on));
  },
});
