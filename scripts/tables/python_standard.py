"""Writes the table of standard-library modules and their names.

    python3 scripts/tables/python_standard.py TYPESHED PYTHON...

PYTHON... are real interpreters, one for each supported version. TYPESHED is a copy of typeshed (the pyright package on
PyPI holds one), which adds the names that exist only on other platforms.
"""

import ast
import json
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

TABLE = Path(__file__).parents[2] / "src/languages/python/tables/standard.json"
PROBE = Path(__file__).with_name("python_probe.py")


def stub_names(body):
    for node in body:
        if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)):
            yield node.name
        elif isinstance(node, (ast.Assign, ast.AnnAssign)):
            targets = node.targets if isinstance(node, ast.Assign) else [node.target]
            yield from (target.id for target in targets if isinstance(target, ast.Name))
        elif isinstance(node, ast.ImportFrom):
            # A stub passes on only what it imports under an explicit name, or by a star.
            for alias in node.names:
                yield f"*{'.' * node.level}{node.module}" if alias.name == "*" else alias.asname or "_"
        elif isinstance(node, ast.If):
            yield from stub_names(node.body + node.orelse)


def read_typeshed(folder):
    names = {}
    for path in sorted(folder.rglob("*.pyi")):
        module = ".".join(path.relative_to(folder).with_suffix("").parts).removesuffix(".__init__")
        names[module] = set(stub_names(ast.parse(path.read_bytes()).body))

    def with_stars(module, seen):
        found = set(names.get(module, ()))
        for star in [name[1:] for name in found if name.startswith("*")]:
            source = module + star if star.startswith(".") else star
            found |= with_stars(source, seen | {module}) if source not in seen else set()
        return {name for name in found if name[0] not in "_*"}

    return {module: with_stars(module, set()) for module in names if not module.startswith("_typeshed")}


def is_private(dotted):
    return "._" in f".{dotted}" and dotted != "__future__"


def probe(python, known):
    request = json.dumps({module: sorted(names) for module, names in known.items()})
    reply = subprocess.run([python, "-I", "-S", PROBE], input=request, capture_output=True, text=True, check=True)
    return json.loads(reply.stdout.splitlines()[-1])


def main(typeshed, *pythons):
    known = defaultdict(set, read_typeshed(Path(typeshed) / "stdlib"))
    for python in pythons:
        for module, names in probe(python, known)["modules"].items():
            known[module].update(names or ())

    # Asked again, so that every version answers for every name, also those that it serves only on request.
    reports = sorted((probe(python, known) for python in pythons), key=lambda report: report["minor"])
    last_seen = {}
    for report in reports:
        for module, names in report["modules"].items():
            for dotted in [module, *(f"{module}.{name}" for name in names or ())]:
                last_seen[dotted] = report["minor"]

    newest = reports[-1]

    def is_removed(dotted):
        parent, _, name = dotted.rpartition(".")
        # Constants come and go with the build. A name can be seen to be gone only from a module that loads.
        is_observable = not parent or newest["modules"].get(parent)
        return last_seen[dotted] < newest["minor"] and is_observable and not name.isupper() and not is_private(dotted)

    def names_of(module):
        return "*" if is_private(module) else " ".join(sorted(known[module])) or "*"

    table = {
        "modules": {module: names_of(module) for module in sorted(known)},
        "lastMinor": {dotted: last_seen[dotted] for dotted in sorted(last_seen) if is_removed(dotted)},
    }
    TABLE.write_text(json.dumps(table, indent=0) + "\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
