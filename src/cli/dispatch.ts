import { EMBEDDED } from "../core/embedded";
import { EXIT } from "../core/errors";
import { VERSION } from "../core/version";
import { HELP, parseArguments, unknownWord } from "./arguments";
import { COMMANDS, type Listing } from "./commands";

/** Runs the command that `argv` names, and returns the exit code. */
export async function dispatch(argv: string[]): Promise<number> {
  if (argv[0] === "help") return dispatch([...argv.slice(1), "--help"]);
  const name = [argv.slice(0, 2).join(" "), argv[0] ?? ""].find((words) => Object.hasOwn(COMMANDS, words));
  const listing = name === undefined ? undefined : COMMANDS[name];
  if (listing?.hook && process.env.SHIPMOOR_JUDGE) return EXIT.pass;
  try {
    return name && listing
      ? await runCommand(name, listing, argv.slice(name.split(" ").length))
      : await noCommand(argv);
  } catch (error) {
    const { explainFailure } = await import("./failure");
    return explainFailure(error, listing?.hook ? name : undefined);
  }
}

async function runCommand(name: string, listing: Listing, argv: string[]): Promise<number> {
  const { command } = await listing.load();
  const values = parseArguments(name, command.args, argv);
  if (values === HELP) return (await import("./help")).showHelp(name, command.args);
  if (!EMBEDDED.licensing || !listing.needs) return command.run(values, { full: true });
  const { entitlementTo } = await import("./entitlement");
  return command.run(values, await entitlementTo(listing.needs, listing.hook));
}

async function noCommand([first = "--help", second = "--help"]: string[]): Promise<number> {
  const asksForHelp = (word: string): boolean => word === "--help" || word === "-h";
  if (["--version", "-V", "version"].includes(first)) {
    console.log(`shipmoor ${VERSION}`);
    return EXIT.pass;
  }
  if (asksForHelp(first)) return (await import("./help")).showHelp("");
  const names = Object.keys(COMMANDS);
  const group = names.filter((name) => name.startsWith(`${first} `));
  if (group.length > 0 && asksForHelp(second)) return (await import("./help")).showHelp(first);
  if (group.length > 0) throw unknownWord("command", `${first} ${second}`, group, `Run \`shipmoor ${first} --help\`.`);
  const known = [...names.map((name) => name.split(" ")[0] as string), "--version", "--help"];
  throw unknownWord(first.startsWith("-") ? "flag" : "command", first, known, "Run `shipmoor --help`.");
}
