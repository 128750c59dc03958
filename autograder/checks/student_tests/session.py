"""In the student's process: one run of their tests. Its report is the student's own word, and needs to be no more."""

import os
import re
import tempfile
import unittest
from typing import Any

import pytest

from ...sandbox.inside import child
from ..suite.session import OPTIONS
from . import stand_ins

_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")  # which differs from run to run


class _Report:
    def __init__(self, modules: list[str]) -> None:
        self.modules = modules  # those under test
        self.passed = 0
        self.failure: list[str] = []  # the test, its line, and what went wrong

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self.passed += report.passed and report.when == "call"

    def pytest_exception_interact(self, call: Any, report: Any) -> None:
        error = call.excinfo.value
        error = error.__cause__ or error if isinstance(error, pytest.Collector.CollectError) else error
        described: list[Any] = child.describe(error)
        classes, text, name, frames = described
        text = _ADDRESS.sub("", text)
        if isinstance(error, ImportError) and name in self.modules:
            text = text.removesuffix(" (unknown location)") + ". Your tests run on the course's code, not on yours."
        place = f"{frames[-1][0]}, line {frames[-1][1]}" if frames else ""
        self.failure = self.failure or [report.nodeid.partition("::")[2], place, f"{classes[0]}: {text}"]


def _ignore_messages() -> None:
    """An exception's message does not cross, so a test that expects one is held to the type alone."""
    raises: Any = pytest.raises

    def raises_any(*arguments: Any, match: object = None, **options: Any) -> Any:
        return raises(*arguments, **options)

    def assert_raises(self: Any, kind: Any, pattern: object, *arguments: Any, **options: Any) -> Any:
        return self.assertRaises(kind, *arguments, **options)

    vars(raises_any).update(vars(raises))
    vars(pytest)["raises"] = raises_any
    setattr(pytest.ExceptionInfo, "match", lambda *_: True)  # noqa: B010
    setattr(unittest.TestCase, "assertRaisesRegex", assert_raises)  # noqa: B010


def run(file: str, names: dict[str, list[str]]) -> list[object]:
    home, report = child.home, _Report(list(names))
    temporary = tempfile.tempdir = os.path.join(home, ".tmp")
    os.makedirs(temporary, exist_ok=True)
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    stand_ins.install(names)
    _ignore_messages()
    main = pytest.main
    for runner in (pytest, unittest):  # which a file may start at its end, with no guard
        vars(runner)["main"] = lambda *_, **__: 0
    options = ["-x", "--capture=sys", f"--rootdir={home}", f"--confcutdir={home}", f"--basetemp={temporary}/pytest"]
    status = main([*OPTIONS, *options, os.path.join(home, file)], [report])
    if not report.failure and status not in (pytest.ExitCode.OK, pytest.ExitCode.NO_TESTS_COLLECTED):
        report.failure = [
            "",
            "",
            "pytest could not run the tests. Look for an `exit()` outside them, and at conftest.py.",
        ]
    return [report.passed, report.failure]
