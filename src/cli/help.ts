import { type ArgsDef, renderUsage } from "citty";
import { EXIT } from "../core/errors";
import type { Args } from "./command";
import { COMMANDS } from "./commands";
import { useColor } from "./print";

const ABOUT = "Checks a coding agent's work against what was asked of it";

/** `name` is a command, a group of commands, or "" for all of them. */
export async function showHelp(name: string, args: Args = {}): Promise<number> {
  const prefix = name ? `${name} ` : "";
  const below = Object.entries(COMMANDS).filter(([other]) => other.startsWith(prefix));
  const rows = below.map(([other, { summary }]) => [other.slice(prefix.length), summary] as const);
  const width = Math.max(0, ...rows.map(([other]) => other.length));
  const optionalUnlessSaid = Object.entries(args).map(([key, arg]) => [key, { required: false, ...arg }]);
  const usage = await renderUsage({
    meta: { name: `shipmoor ${name}`.trim(), description: COMMANDS[name]?.summary ?? ABOUT },
    args: Object.fromEntries(optionalUnlessSaid) as ArgsDef,
  });
  const commands = rows.map(([other, summary]) => `  ${other.padEnd(width)}  ${summary}`);
  const footer =
    rows.length > 0
      ? ["", "COMMANDS", "", ...commands, "", `Run \`shipmoor ${prefix}<command> --help\` for its flags.`]
      : [];
  const text = [usage.trimEnd(), ...footer].join("\n").replace(/ +$/gm, "");
  console.log(useColor() ? text : Bun.stripANSI(text));
  return EXIT.pass;
}
