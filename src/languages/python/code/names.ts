import type { Call, Expr } from "../../code";
import { dottedName } from "../../exprs";
import type { Facts } from "../../facts";

/** What the names in one file stand for. */
export interface Names {
  /** A name with its import alias undone: "pytest.mark.skip" for `pt.mark.skip`. Empty for anything but a name. */
  full(expr: Expr | null | undefined): string;
  /** Whether the file has a function of this name, which then is not a library's. */
  defines(name: string): boolean;
}

export function namesIn({ imports, functions }: Facts): Names {
  const origins = new Map<string, string>();
  for (const { specifier, alias, names } of imports) {
    if (alias) origins.set(alias, specifier);
    for (const { name, local } of names) if (local) origins.set(local, `${specifier}.${name}`);
  }
  const defined = new Set(functions.map(({ name }) => name));
  return {
    full: (expr) => dottedName(expr).replace(/^[^.]+/, (first) => origins.get(first) ?? first),
    defines: (name) => defined.has(name),
  };
}

const ROLES: [Call["role"], RegExp][] = [
  ["skip", /(^|\.)(pytest\.(skip|xfail)|skipTest|SkipTest|skip\.Exception)$/],
  ["exit", /^(sys\.exit|os\.(_exit|abort)|pytest\.exit|exit|quit|SystemExit)$/],
  [
    "mock",
    /(^|\.)(mock(er)?\.patch(\.(object|multiple|dict))?|(\w*monkeypatch|mp|MonkeyPatch)\.(setattr|setitem|delattr))$|^setattr$/,
  ],
  ["subtest", /\.subTest$|^subtests\.test$/],
  ["inspect", /^(hasattr|callable|dir|vars|inspect\.\w+|ast\.parse|importlib\.util\.find_spec)$/],
  [
    "read",
    /^(open|io\.open|os\.(listdir|stat|path\.(exists|isfile|isdir|getsize))|glob\.glob)$|\.(read_text|read_bytes|is_file|is_dir)$/,
  ],
];

export function roleOf(callee: Expr, names: Names): Call["role"] {
  const name = callee.kind === "member" ? `.${callee.property}` : names.full(callee);
  // Database queries have an `exists` too.
  if (name.endsWith(".exists") && /path|file|dir|root/i.test(callee.text)) return "read";
  return ROLES.find(([, pattern]) => pattern.test(name))?.[0] ?? null;
}
