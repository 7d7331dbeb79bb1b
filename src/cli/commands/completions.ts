import { EXIT } from "../../core/errors";
import { type Completable, completionScript, SHELLS } from "../../setup/completions";
import { defineCommand } from "../command";
import { COMMANDS } from "./index";

const completable = (): Promise<Completable[]> =>
  Promise.all(
    Object.entries(COMMANDS).map(async ([name, { summary, load }]) => {
      const args = Object.entries((await load()).command.args);
      const flags = args.filter(([, { type }]) => type !== "positional");
      return {
        name,
        summary,
        words: args.flatMap(([, { type, options = [] }]) => (type === "positional" ? options : [])),
        flags: flags.map(([flag, { type, description, options = [] }]) => ({
          flag,
          description,
          values: type === "boolean" ? null : options,
        })),
      };
    }),
  );

export const command = defineCommand({
  args: { shell: { type: "positional", required: true, options: SHELLS, description: SHELLS.join(", ") } },
  async run({ shell }) {
    console.log(completionScript(shell, await completable()));
    return EXIT.pass;
  },
});
