"""What the pytest and unittest probes share."""

import contextlib
import json
import os
import sys
import traceback

HERE = os.path.dirname(os.path.abspath(__file__))
# Opened now: a test may replace `open`, or the whole file system.
_events = open(os.path.join(HERE, "events.jsonl"), "a", encoding="utf-8")
_encode = json.JSONEncoder().encode

with open(os.path.join(HERE, "chosen.json"), encoding="utf-8") as _file:
    CHOSEN = json.load(_file)
_wanted = {(test["file"], tuple(test["names"])) for test in CHOSEN or []}
_guard = sys.modules.get("shipmoor_imports")
_RUNNER_FOLDERS = tuple(os.sep + name + os.sep for name in ("_pytest", "pluggy", "unittest"))


def is_chosen(file, names):
    return CHOSEN is None or (file, tuple(names)) in _wanted


@contextlib.contextmanager
def inside_test():
    """Tells knocked-out code that loading and set-up are over."""
    sys.shipmoor_inside_test = True
    try:
        yield
    finally:
        sys.shipmoor_inside_test = False


def emit(file, names, outcome, message="", row=None, flaky=False):
    stray = _guard and CHOSEN and outcome in ("passed", "failed") and _guard.stray_module()
    if stray:
        outcome, message = "absent", "The test loaded %s from the work tree, not from the copy under test." % stray
    event = {"file": file, "names": names, "outcome": outcome, "message": message, "flaky": flaky}
    if row is not None:
        event["row"] = row
    _events.write(_encode(event) + "\n")
    _events.flush()


def describe(error):
    """Python's own traceback, without the runner's frames."""
    parts = traceback.format_exception(type(error), error, error.__traceback__)
    return "".join(part for part in parts if not _is_runner_frame(part))


def _is_runner_frame(part):
    place = part.split("\n", 1)[0]
    return place.startswith('  File "') and (
        "<frozen importlib" in place or HERE in place or any(folder in place for folder in _RUNNER_FOLDERS)
    )
