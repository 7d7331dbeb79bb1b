"""Reports this interpreter's standard library to python_standard.py: null for a module that does not load here."""

import importlib
import json
import os
import pkgutil
import sys
import sysconfig
import warnings

# Programs, demonstrations and test suites: importing them does things.
NOT_LOADED = {"antigravity", "this", "idlelib", "turtledemo", "test", "tests", "__main__", "__phello__", "__hello__"}


def walk(folders, prefix=""):
    for found in pkgutil.iter_modules(folders):
        yield prefix + found.name
        if found.ispkg and found.name not in NOT_LOADED:
            yield from walk([os.path.join(found.module_finder.path, found.name)], f"{prefix}{found.name}.")


def has(module, name):
    try:
        return hasattr(module, name)
    except Exception:  # A lazy name whose own import fails is still a name.
        return True


def main():
    warnings.simplefilter("ignore")
    asked = json.load(sys.stdin)
    library = sysconfig.get_path("stdlib")
    listed = {*sys.builtin_module_names, *getattr(sys, "stdlib_module_names", ())}
    listed.update(name for name in walk([library, os.path.join(library, "lib-dynload")]) if "-" not in name)
    modules = {}
    for name in sorted(listed | set(asked)):
        if name in listed:
            modules[name] = None
        if NOT_LOADED.isdisjoint(name.split(".")):
            try:
                module = importlib.import_module(name)
            except Exception:  # It belongs to another platform or version.
                continue
            candidates = {*dir(module), *getattr(module, "__all__", ()), *asked.get(name, ())}
            if "__getattr__" in vars(module):
                candidates.update(*asked.values())
            modules[name] = [each for each in candidates if not each.startswith("_") and has(module, each)]
    print("\n" + json.dumps({"minor": sys.version_info.minor, "modules": modules}))


main()
