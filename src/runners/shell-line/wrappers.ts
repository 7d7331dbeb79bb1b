import { posix } from "node:path";
import { assignmentIn, folderAt, type ReadText, textAt } from "./state";

/** A program about to start. */
export interface Launch {
  words: string[];
  env: Record<string, string>;
  folder: string | null;
}

/** A program whose job is to start the one named after its own options. */
interface Wrapper {
  /** Its name, and any subcommand. */
  names: string[];
  /** Options that take the next word as their value. */
  valued?: string;
  /** Those among them that name the folder to run in. */
  moves?: string;
  /** Options with which it does something else. */
  unless?: string;
  /** Words of its own between the options and the program. */
  operands?: number;
}

const UV_VALUED =
  "--with -w --with-editable --with-requirements --python -p --extra --group --no-group --only-group --package " +
  "--project --env-file --index --from";

const WRAPPERS: Wrapper[] = [
  { names: ["env"], valued: "-u --unset", moves: "-C --chdir", unless: "-S" },
  { names: ["time", "exec", "nohup", "cross-env", "stdbuf", "corepack"], valued: "-f" },
  { names: ["command"], unless: "-v -V" },
  { names: ["nice"], valued: "-n" },
  { names: ["timeout", "gtimeout"], valued: "-s --signal -k --kill-after", operands: 1 },
  { names: ["xvfb-run"], valued: "-s -n -e" },
  { names: ["dotenv"], valued: "-e -v" },
  { names: ["uv run", "uv tool run", "uvx"], valued: UV_VALUED, moves: "--directory" },
  { names: ["poetry run", "pipenv run", "pdm run", "hatch run", "rye run", "pipx run", "pixi run", "bundle exec"] },
  { names: ["conda run", "mamba run", "micromamba run"], valued: "-n --name -p --prefix", moves: "--cwd" },
  { names: ["coverage run"], valued: "--source --rcfile --include --omit --data-file --context --concurrency" },
  { names: ["npx", "npm exec", "npm x", "bunx", "bun x"], valued: "-p --package", unless: "-c -w --workspace" },
  { names: ["pnpm exec", "pnpm dlx", "pnpx", "yarn exec", "yarn dlx"], valued: "--package", unless: "-r --filter" },
  { names: ["c8", "nyc"], valued: "-r --reporter -x --exclude -n --include --lines -o --reports-dir --report-dir" },
];

const listed = (options: string | undefined, option: string): boolean => options?.split(" ").includes(option) ?? false;

/** The program that finally runs, with the folder and variables that its wrappers give it. */
export function unwrap(launch: Launch, text: ReadText): Launch {
  let current = launch;
  for (let inner: Launch | null = launch; inner?.words.length; ) {
    current = inner;
    inner = throughWrapper(current) ?? throughPython(current, text) ?? throughNode(current);
  }
  return current;
}

function throughWrapper(launch: Launch): Launch | null {
  const opening = [posix.basename(launch.words[0] ?? ""), ...launch.words.slice(1, 3), ""].join(" ");
  for (const wrapper of WRAPPERS) {
    const name = wrapper.names.find((candidate) => opening.startsWith(`${candidate} `));
    if (name) return afterOptions(wrapper, { ...launch, words: launch.words.slice(name.split(" ").length) });
  }
  return null;
}

function afterOptions({ valued, moves, unless, operands = 0 }: Wrapper, { words, env, folder }: Launch): Launch | null {
  let at = 0;
  for (; at < words.length; at++) {
    const word = words[at] as string;
    const assignment = assignmentIn(word);
    const [option = "", attached] = word.split("=");
    if (assignment) env = { ...env, [assignment[0]]: assignment[1] };
    else if (!word.startsWith("-")) break;
    else if (listed(unless, option)) return null;
    else if (word === "-m" || word === "--module")
      return { words: ["python", "-m", ...words.slice(at + 1)], env, folder };
    else if (listed(moves, option)) folder = folderAt(folder, attached ?? words[++at] ?? "");
    else if (listed(valued, word)) at++;
  }
  const [program, ...args] = words.slice(at + operands);
  // `npx vitest@3` names a version.
  return program ? { words: [program.replace(/(?<=^[\w-]+)@[\w.^~-]+$/, ""), ...args], env, folder } : null;
}

function throughPython(launch: Launch, text: ReadText): Launch | null {
  const [program = "", ...args] = launch.words;
  if (!/^(python|pypy)[\d.]*$|^py$/.test(posix.basename(program))) return null;
  const at = args.findIndex(
    (arg, index) => /^-[mc]/.test(arg) || !(arg[0] === "-" || /^-[WX]$/.test(args[index - 1] ?? "")),
  );
  if (!args[at]?.startsWith("-m")) return null;
  const words = [args[at].slice(2), ...args.slice(at + 1)].filter((word, index) => word || index > 0);
  // Python looks in the current folder first, where a file could pass itself off as the module.
  const shadows = [`${words[0]}.py`, `${words[0]}/__main__.py`];
  return shadows.some((path) => textAt(text, launch.folder, path) !== null) ? null : { ...launch, words };
}

/** `node node_modules/jest/bin/jest.js`, as ESM projects write it. */
function throughNode(launch: Launch): Launch | null {
  const [program = "", ...args] = launch.words;
  const at = args.findIndex((arg) => !arg.startsWith("-"));
  const name = /(?:^|\/)node_modules\/(?:\.bin\/)?([\w-]+)[^@]*$/.exec(args[at] ?? "")?.[1];
  const runsIt = posix.basename(program) === "node" && !args.includes("--test");
  return runsIt && name ? { ...launch, words: [name, ...args.slice(at + 1)] } : null;
}
