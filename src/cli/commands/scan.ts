import { EXIT } from "../../core/errors";
import { sortFindings } from "../../core/finding";
import { loadParsers } from "../../languages/registry";
import { scanReport } from "../../report/scan";
import { PART_VARIABLE, scanInParts, scanPart } from "../../scan/parts";
import { scan } from "../../scan/scan";
import { defineCommand } from "../command";
import { emitterFor, OUTPUT_ARGS } from "../flags/output";
import { FAIL_ON_ARG, openSelected, SELECTION_ARGS } from "../flags/selection";
import { withProgress } from "../print";

export const command = defineCommand({
  args: { ...SELECTION_ARGS, ...FAIL_ON_ARG, ...OUTPUT_ARGS },
  async run(flags) {
    if (process.env[PART_VARIABLE]) {
      console.log(JSON.stringify(await scanPart(await Bun.stdin.json())));
      return EXIT.pass;
    }
    const emit = emitterFor(flags);
    const opening = openSelected(flags, { worksOutsideGit: true });
    loadParsers(flags.target ? [flags.target] : []);
    const { change, policy } = await opening;
    const result = await withProgress((update) => {
      update("Scanning");
      return (change.selection.kind === "all" ? scanInParts : scan)(change, policy);
    });
    const findings = sortFindings([...result.findings, ...policy.findings]);
    return emit(scanReport(change, { ...result, findings }, flags["fail-on"] ?? policy.config.thresholds.fail_on));
  },
});
