import { existsSync } from "node:fs";
import { join } from "node:path";
import { locate } from "../../change/git";
import { EXIT } from "../../core/errors";
import { writeAtomic } from "../../core/files";
import { CONFIG_FILE } from "../../policy/defaults";
import { configJsonSchema, starterConfig } from "../../setup/starter-config";
import { defineCommand } from "../command";
import { TARGET_ARG } from "../flags/selection";
import { say, sayJson } from "../print";

export const command = defineCommand({
  args: {
    ...TARGET_ARG,
    print: { type: "boolean", description: "Print the starter and write nothing" },
    schema: { type: "boolean", description: "Print the config's JSON Schema, for editors" },
  },
  async run({ target = ".", print, schema }) {
    if (schema) {
      await sayJson(configJsonSchema());
      return EXIT.pass;
    }
    const { repo } = await locate(target);
    const starter = await starterConfig(repo);
    const path = join(repo.root, CONFIG_FILE);
    if (print) say(starter.trimEnd());
    else if (existsSync(path))
      say(`${CONFIG_FILE} exists and is left as it is. \`shipmoor init --print\` shows a starter.`);
    else {
      writeAtomic(path, starter);
      say(`Wrote ${CONFIG_FILE}. Next, say what the change must do:\n  shipmoor claim-check init`);
    }
    return EXIT.pass;
  },
});
