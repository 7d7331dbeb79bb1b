"""Stands in for `python -m unittest`: chooses tests by their exact names, and reports each as it begins and ends."""

import importlib
import os
import sys
import unittest

import shipmoor_probe as probe


def name_of(test):
    kind = type(test)
    file = getattr(sys.modules.get(kind.__module__), "__file__", "")
    return os.path.abspath(file), kind.__qualname__.split(".") + [test._testMethodName]


def holder_of(test):
    """The file and class that a failure outside any test belongs to, else None."""
    if type(test).__name__ in ("_FailedTest", "ModuleSkipped"):
        dotted = test._testMethodName
    elif not isinstance(test, unittest.TestCase):
        dotted = test.id().partition("(")[2].rstrip(")")
    else:
        return None
    module, _, group = dotted.rpartition(".")
    if isinstance(getattr(sys.modules.get(module), group, None), type):
        return sys.modules[module].__file__, [group]
    return getattr(sys.modules.get(dotted), "__file__", dotted.replace(".", "/") + ".py"), []


class Result(unittest.TextTestResult):
    def report(self, test, outcome, message="", row=None):
        case = getattr(test, "test_case", test)
        holder = holder_of(case)
        if holder and outcome != "unfinished":
            probe.emit(*holder, "skipped" if outcome == "skipped" else "load_error", message)
        elif not holder:
            probe.emit(*name_of(case), outcome, message, row)

    def report_error(self, test, error, row=None):
        frames, frame = [], error[2]
        while frame:
            frames.append(frame.tb_frame.f_code.co_name)
            frame = frame.tb_next
        in_set_up = "setUp" in frames or "asyncSetUp" in frames
        self.report(test, "load_error" if in_set_up else "failed", probe.describe(error[1]), row)

    def startTest(self, test):
        super().startTest(test)
        self.report(test, "unfinished")
        if hasattr(test, "_callTestMethod"):
            test._callTestMethod = probe.inside_test()(test._callTestMethod)

    def addSuccess(self, test):
        super().addSuccess(test)
        self.report(test, "passed")

    def addError(self, test, err):
        self.report_error(test, err)
        super().addError(test, err)

    def addFailure(self, test, err):
        self.report_error(test, err)
        super().addFailure(test, err)

    def addSubTest(self, test, subtest, err):
        if err:
            self.report_error(test, err, subtest._subDescription())
        super().addSubTest(test, subtest, err)

    def addSkip(self, test, reason):
        super().addSkip(test, reason)
        self.report(test, "skipped", reason)

    def addExpectedFailure(self, test, err):
        super().addExpectedFailure(test, err)
        self.report(test, "skipped", "It is marked as expected to fail.")

    def addUnexpectedSuccess(self, test):
        super().addUnexpectedSuccess(test)
        self.report(test, "failed", "It is marked as expected to fail, and passed.")


class Runner(unittest.TextTestRunner):
    resultclass = Result


def import_file(file):
    folder, name = os.path.split(os.path.splitext(file)[0])
    while os.path.exists(os.path.join(folder, "__init__.py")):
        folder, package = os.path.split(folder)
        name = package + "." + name
    if folder not in sys.path:
        sys.path.insert(0, folder)
    return importlib.import_module(name)


def flatten(suite):
    for item in suite:
        yield from flatten(item) if isinstance(item, unittest.TestSuite) else [item]


def chosen_in(file):
    try:
        tests = unittest.defaultTestLoader.loadTestsFromModule(import_file(file))
        return [test for test in flatten(tests) if probe.is_chosen(*name_of(test))]
    except unittest.SkipTest as skip:
        probe.emit(file, [], "skipped", str(skip))
    except Exception as error:
        probe.emit(file, [], "load_error", probe.describe(error))
    return []


def chosen_tests():
    return [test for file in sorted({test["file"] for test in probe.CHOSEN}) for test in chosen_in(file)]


def main():
    if probe.CHOSEN is None:
        unittest.main(module=None, testRunner=Runner)
    else:
        sys.exit(not Runner().run(unittest.TestSuite(chosen_tests())).wasSuccessful())


if __name__ == "__main__":
    main()
