"""The project's own Django test runner, made to choose tests by their exact names and to report each."""

import zlib

from django.conf import settings
from django.db import connections
from django.test import TestCase
from django.test.utils import get_runner

import shipmoor_probe as probe
import shipmoor_unittest


class Runner(get_runner(settings)):
    test_runner = shipmoor_unittest.Runner

    def get_resultclass(self):
        return shipmoor_unittest.Result

    def build_suite(self, *args, **options):
        if probe.CHOSEN is None:
            return super().build_suite(*args, **options)
        # As in Django's own order, the tests that roll back run before those that empty the database.
        return self.test_suite(sorted(shipmoor_unittest.chosen_tests(), key=lambda test: not isinstance(test, TestCase)))

    def setup_databases(self, **options):
        # Copies run side by side, and none may drop another's test database, or one that the user keeps.
        for connection in connections.all():
            if connection.vendor in ("postgresql", "mysql"):
                test = connection.settings_dict["TEST"]
                name = test["NAME"] or "test_%s" % connection.settings_dict["NAME"]
                test["NAME"] = "%s_%08x" % (name, zlib.crc32(probe.HERE.encode()))
        return super().setup_databases(**options)
