import { type ArgsDef, renderUsage } from "citty";
import { EXIT } from "../core/errors";
import type { Args } from "./command";
import { COMMANDS, SECTIONS } from "./commands";
import { useColor } from "./print";

const ABOUT = "Checks a coding agent's work against what was asked of it";

/** The commands whose names start with `prefix`, under their headings. */
function commandLists(prefix: string): string[] {
  const width = Math.max(...Object.keys(COMMANDS).map((name) => (name.startsWith(prefix) ? name.length : 0)));
  return Object.entries(SECTIONS).flatMap(([heading, listings]) => {
    const below = Object.entries(listings).filter(([name]) => name.startsWith(prefix));
    const rows = below.map(([name, { summary }]) => `  ${name.padEnd(width).slice(prefix.length)}  ${summary}`);
    return rows.length > 0 ? `${prefix ? "COMMANDS" : heading}\n\n${rows.join("\n")}` : [];
  });
}

function usageOf(name: string, description: string, args: Args): Promise<string> {
  const optionalUnlessSaid = Object.entries(args).map(([key, arg]) => [key, { required: false, ...arg }]);
  return renderUsage({
    meta: { name: `shipmoor ${name}`, description },
    args: Object.fromEntries(optionalUnlessSaid) as ArgsDef,
  });
}

/** `name` is a command, a group of commands, or "" for all of them. */
export async function showHelp(name: string, args: Args = {}): Promise<number> {
  const prefix = name ? `${name} ` : "";
  const summary = COMMANDS[name]?.summary;
  const lists = commandLists(prefix);
  const blocks = [
    ...(name ? [] : [ABOUT]),
    summary
      ? (await usageOf(name, summary, args)).trimEnd()
      : `USAGE shipmoor ${prefix}<command>${name ? "" : " | --version"}`,
    ...lists,
    ...(lists.length > 0 ? [`Run \`shipmoor ${prefix}<command> --help\` for its flags.`] : []),
  ];
  const text = blocks.join("\n\n");
  console.log((useColor() ? text : Bun.stripANSI(text)).replace(/ +$/gm, ""));
  return EXIT.pass;
}
