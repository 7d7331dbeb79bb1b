"""Makes Python load the project's code from the copy under test, and never from the work tree or an installed wheel.

Every Python that a trial starts runs this first, through `sitecustomize`.
"""

import os
import sys
from importlib.machinery import PathFinder, SourceFileLoader

from shipmoor_places import BYTECODE, COPY, FOLDERS, ORIGIN, PUBLISHED, SCRATCH


def _inside(folder, path):
    return (path + os.sep).startswith(folder + os.sep)


def _is_installed(path):
    return "site-packages" in path or "dist-packages" in path


def _in_work_tree(path):
    """Whether a path is the user's own code. An environment or our copy may lie inside the work tree too."""
    if _is_installed(path) or any(_inside(folder, path) for folder in (COPY, SCRATCH, _STANDARD)):
        return False
    path = os.path.realpath(path)
    return _inside(ORIGIN, path) and not any(_inside(prefix, path) for prefix in _PREFIXES)


def _in_copy(path):
    return COPY + os.path.realpath(path)[len(ORIGIN) :] if os.path.isabs(path) and _in_work_tree(path) else path


def _places(spec):
    return [spec.origin] if spec.has_location else list(spec.submodule_search_locations or [])


class CopyFinder:
    """Asks the other finders, and corrects an answer that leads to another version of the project."""

    @classmethod
    def find_spec(cls, name, path=None, target=None):
        others = sys.meta_path[sys.meta_path.index(cls) + 1 :] if cls in sys.meta_path else []
        answers = (finder.find_spec(name, path, target) for finder in others if hasattr(finder, "find_spec"))
        spec = next(filter(None, answers), None)
        places = _places(spec) if spec else []
        if any(map(_in_work_tree, places)):
            return cls._moved(name, spec, places)
        if name in FOLDERS and (spec is None or name in PUBLISHED and _is_other_version(places)):
            return PathFinder.find_spec(name, [os.path.join(COPY, FOLDERS[name])]) or spec
        return spec

    @staticmethod
    def _moved(name, spec, places):
        is_package = spec.has_location and spec.submodule_search_locations is not None
        folders = [os.path.dirname(os.path.dirname(place) if is_package else place) for place in places]
        moved = PathFinder.find_spec(name, [_in_copy(folder) for folder in folders])
        if moved is None:
            raise ModuleNotFoundError("No module named %r" % name, name=name)
        return moved


def _is_other_version(places):
    """Whether a module that the project also has comes from a wheel or another checkout."""
    is_ours = any(_inside(COPY, place) or _inside(_STANDARD, place) for place in places)
    return any(map(_is_installed, places)) or (bool(places) and not is_ours)


def stray_module():
    """A file of the work tree that was loaded all the same, by a loader that we do not see."""
    for module in list(sys.modules.values()):
        file = vars(module).get("__file__") if type(module) is type(sys) else None
        if isinstance(file, str) and file.startswith(ORIGIN) and _in_work_tree(file):
            return file[len(ORIGIN) + 1 :]
    return None


def _keep_bytecode():
    """Keeps the copy's bytecode in the copy. That of installed packages, which uv leaves uncompiled, goes to our cache."""
    get_code, get_data, set_data = SourceFileLoader.get_code, SourceFileLoader.get_data, SourceFileLoader.set_data

    def get_and_keep_code(self, name):
        before, sys.dont_write_bytecode = sys.dont_write_bytecode, False
        try:
            return get_code(self, name)
        finally:
            sys.dont_write_bytecode = before

    def read(self, path):
        is_kept = isinstance(path, str) and path.endswith(".pyc") and _is_installed(path) and not os.path.exists(path)
        return get_data(self, BYTECODE + path if is_kept else path)

    def write(self, path, data, **options):
        if _is_installed(path):
            set_data(self, BYTECODE + path, data, **options)
        elif _inside(COPY, path):
            set_data(self, path, data, **options)

    SourceFileLoader.get_code, SourceFileLoader.get_data, SourceFileLoader.set_data = get_and_keep_code, read, write


def run_next_sitecustomize():
    spec = PathFinder.find_spec("sitecustomize", [entry for entry in sys.path if entry != _HERE])
    if spec and spec.loader:
        from importlib.util import module_from_spec

        spec.loader.exec_module(module_from_spec(spec))


_HERE = os.path.dirname(os.path.abspath(__file__))
_STANDARD = os.path.dirname(os.__file__)
_PREFIXES = {os.path.realpath(prefix) for prefix in (sys.prefix, sys.base_prefix)} - {ORIGIN}
_PREFIXES = [prefix for prefix in _PREFIXES if _inside(ORIGIN, prefix)]

sys.path[:] = map(_in_copy, sys.path)
sys.meta_path.insert(0, CopyFinder)
_keep_bytecode()
