"""Writes the table of the names by which well-known distributions are imported.

    python3 scripts/tables/python_distributions.py TYPESHED MAPPING SITE_PACKAGES...

SITE_PACKAGES... are real environments, each installed with all its dependencies. TYPESHED (in the pyright package) and
MAPPING (the file of that name in the pipreqs package) cover distributions that none of them holds.
"""

import json
import re
import sys
from collections import defaultdict
from importlib import metadata
from pathlib import Path

TABLE = Path(__file__).parents[2] / "src/languages/python/tables/distributions.json"
# Shipped by mistake in many wheels.
STRAY = {"test", "tests", "testing", "doc", "docs", "example", "examples", "src", "utils", "app", "scripts", "lib", "core"}
# Kept by hand: popular distributions that no source covers, and whose names give nothing away.
IRREGULAR = {
    "django-oauth-toolkit": "oauth2_provider",
    "grpcio-health-checking": "grpc_health",
    "grpcio-tools": "grpc_tools",
    "imbalanced-learn": "imblearn",
    "opencv-contrib-python": "cv2",
    "paddlepaddle": "paddle",
    "py-cord": "discord",
    "pygobject": "gi",
    "pymupdf": "fitz",
    "pyobjc": "objc AppKit Cocoa Foundation Quartz",
    "pytelegrambotapi": "telebot",
    "pythonnet": "clr System",
    "pywavelets": "pywt",
    "scikit-bio": "skbio",
    "scikit-build": "skbuild",
    "scikit-optimize": "skopt",
    "social-auth-app-django": "social_django",
    "social-auth-core": "social_core",
    "z3-solver": "z3",
}


def normal(name):
    return re.sub(r"[-_.]+", "-", name).lower()


def top_names(paths):
    modules = (path for path in paths if path.suffix in (".py", ".pyi", ".so"))
    return {name for path in modules if (name := path.parts[0].split(".")[0]).isidentifier()}


def main(typeshed, mapping, *site_packages):
    listed = defaultdict(set, {name: set(modules.split()) for name, modules in IRREGULAR.items()})
    for line in Path(mapping).read_text().split():
        module, _, distribution = line.partition(":")
        listed[normal(distribution)].add(module.split("/")[0])
    for stubs in (Path(typeshed) / "stubs").iterdir():
        listed[normal(stubs.name)] |= top_names(path.relative_to(stubs) for path in stubs.rglob("*.pyi"))

    measured = defaultdict(set)
    for distribution in metadata.distributions(path=list(site_packages)):
        # One installed from a folder or URL is somebody's checkout.
        if distribution.files and not distribution.read_text("direct_url.json"):
            measured[normal(distribution.name)] |= top_names(distribution.files)

    def spelled(names):
        return {name: " ".join(sorted(names[name] - STRAY)) for name in sorted(names)}

    others = {name: modules for name, modules in listed.items() if modules - measured.get(name, set())}
    TABLE.write_text(json.dumps({"measured": spelled(measured), "listed": spelled(others)}, indent=0) + "\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
