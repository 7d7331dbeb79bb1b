"""A pytest plugin that chooses tests by their exact names, and reports each as it begins and ends."""

import os
import sys

import pytest

import shipmoor_probe as probe

SEEDS = {"randomly_seed": 1, "random_order_seed": "1"}
# A chosen test runs in this process, whatever became of the others.
WHEN_CHOSEN = {"numprocesses": 0, "dist": "no", "tx": [], "testmon": False}
ALWAYS = {"maxfail": 0, "continue_on_collection_errors": True, "stepwise": False, "usepdb": False, "looponfail": False}

_retried = set()
_session = {"root": "", "reports": True}


@pytest.hookimpl(hookwrapper=True)
def pytest_load_initial_conftests():
    # pytest keeps the test files that it rewrites only if Python may write bytecode. Its plugins are loaded by now.
    sys.dont_write_bytecode = "shipmoor_imports" not in sys.modules
    yield


@pytest.hookimpl(hookwrapper=True)
def pytest_cmdline_main(config):
    for name, value in {**SEEDS, **ALWAYS, **(WHEN_CHOSEN if probe.CHOSEN else {})}.items():
        if hasattr(config.option, name):
            setattr(config.option, name, value)
    yield


def pytest_configure(config):
    # An xdist worker passes its reports on to the process that started it.
    _session.update(root=str(config.rootdir), reports=not hasattr(config, "workerinput"))


def _parse(nodeid):
    path, _, rest = nodeid.partition("::")
    names, bracket, row = rest.partition("[")
    file = os.path.normpath(os.path.join(_session["root"], path))
    return file, names.split("::") if names else [], row.rpartition("]")[0] if bracket else None


def _emit(nodeid, outcome, message=""):
    if _session["reports"]:
        file, names, row = _parse(nodeid)
        probe.emit(file, names, outcome, message, row, outcome == "passed" and nodeid in _retried)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    items[:] = [item for item in items if probe.is_chosen(*_parse(item.nodeid)[:2])]


def pytest_deselected(items):
    for item in items if probe.CHOSEN else []:
        _emit(item.nodeid, "skipped", "pytest's configuration deselects it.")


def pytest_sessionfinish(exitstatus):
    # Under -qq nothing else would tell an empty choice from a failure to start.
    if probe.CHOSEN and exitstatus == pytest.ExitCode.NO_TESTS_COLLECTED:
        print("no tests ran")


def pytest_collectreport(report):
    if not report.passed:
        _emit(report.nodeid, "skipped" if report.skipped else "load_error", _account(report))


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(call):
    report = (yield).get_result()
    if call.excinfo and report.failed and not call.excinfo.errisinstance(pytest.FixtureLookupError):
        report.shipmoor_trace = probe.describe(call.excinfo.value)


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_call():
    with probe.inside_test():
        yield


def pytest_runtest_logstart(nodeid):
    _emit(nodeid, "unfinished")


def pytest_runtest_logreport(report):
    is_subtest = hasattr(report, "context")
    if report.outcome == "rerun":
        _retried.add(report.nodeid)
    elif report.failed:
        _emit(report.nodeid, _kind_of_failure(report), _account(report))
    elif hasattr(report, "wasxfail") and not is_subtest:
        _emit(report.nodeid, "skipped", ("It is marked as expected to fail. " + report.wasxfail).strip())
    elif not is_subtest and (report.skipped or report.when == "call"):
        _emit(report.nodeid, report.outcome, _account(report))


def _kind_of_failure(report):
    if "Failed: Timeout" in _account(report):
        return "timed_out"
    return "load_error" if report.when == "setup" else "failed"


def _account(report):
    if isinstance(report.longrepr, (tuple, list)):
        return report.longrepr[2]
    return getattr(report, "shipmoor_trace", None) or report.longreprtext
