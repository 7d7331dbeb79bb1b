// Random Python, rich in what facts are gathered from. Most of it is valid.

import fc from "fast-check";

/** Each `_` in a template is filled in. */
const filled = (templates, part) =>
  fc
    .tuple(fc.constantFrom(...templates), fc.array(part, { minLength: 4, maxLength: 4 }))
    .map(([template, parts]) => template.replace(/(?<!\w)_(?!\w)/g, () => parts.pop()));

const ATOMS = "a bcdefgh json os 1 'text' None [] json.loads json.parse os.path.join os.nope a.json".split(" ");
const COMPOUNDS = [
  ...[
    "f(_)",
    "f(_, k=_)",
    "f(*_, **_)",
    "_ + _",
    "(not _)",
    "_ and _",
    "-_",
    "(_ if _ else _)",
    "_ is not _",
    "a[_:_]",
  ],
  ...["[_, _]", "{_: _}", "(_,)", "[_ for a in _]", "{_ for json in _ if _}", "f(_ for a, b in _)", "(lambda json: _)"],
];

export const { expressions } = fc.letrec((tie) => ({
  expressions: fc.oneof({ maxDepth: 2 }, fc.constantFrom(...ATOMS), filled(COMPOUNDS, tie("expressions"))),
}));

const SIMPLE = [
  ...[
    "_",
    "a = _",
    "a, b = _",
    "a.b += _",
    "a: int = _",
    "b: int",
    "json = _",
    "assert _, _",
    "f(_,\n  # why\n          _)",
  ],
  ...["pass", "...", '"""Says; nothing."""', "# TODO", "raise NotImplementedError", "raise E(_)", "msg = 'later on'"],
  ...["print(_)", "breakpoint()", "import json", "from os import path", "global g", "a = 1; raise E", "if _: a = _"],
];
const HEADERS = [
  ...["if _:", "if hasattr(json, 'a'):", "for a in _:", "for os in _:", "while _:", "with _ as json:", "with _:"],
  ...["def f(a, b=[]):", "def g(json):", "@d(_)\nasync def h(a: os.Path = 1):", "class C(_):"],
];
const LATER = {
  if: ["elif a:", "else:"],
  for: ["else:"],
  try: ["except Exception:", "except ImportError:", "finally:"],
};

const indented = (lines) => lines.replace(/^/gm, "    ");

function blocks(depth, exits) {
  const simple = filled([...SIMPLE, ...exits], expressions);
  const statement = depth === 0 ? simple : fc.oneof({ arbitrary: simple, weight: 2 }, compounds(depth - 1, exits));
  const lines = fc.array(statement, { maxLength: 5 });
  const last = filled(["pass", "a = _", "f(_)", ...exits], expressions);
  return fc.tuple(lines, last).map((parts) => parts.flat().join("\n"));
}

function compounds(depth, exits) {
  return filled([...HEADERS, "try:"], expressions).chain((header) => {
    const word = /\w+/.exec(header)[0];
    const inner = /def /.test(header) ? ["return", "return _"] : word === "class" ? [] : exits;
    const later = LATER[word] ?? [""];
    const body = blocks(depth, word === "for" || word === "while" ? [...inner, "break", "continue"] : inner);
    return fc
      .tuple(body, fc.constantFrom(...later, ...(word === "try" ? [] : [""])), blocks(0, inner))
      .map(([first, clause, second]) => `${header}\n${indented(first)}${clause && `\n${clause}\n${indented(second)}`}`);
  });
}

export const modules = blocks(3, []).map((code) => `import json, os\n${code}\n`);
