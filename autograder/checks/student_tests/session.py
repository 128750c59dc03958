"""In the student's process: one run of their tests. Its report is the student's own word, and needs to be no more."""

import os
import tempfile
from typing import Any

import pytest

from ...sandbox.inside import child
from ..suite.session import OPTIONS
from . import stand_ins


class _Report:
    def __init__(self) -> None:
        self.passed = 0
        self.failure: list[str] = []  # the test, its line, and what went wrong

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self.passed += report.passed and report.when == "call"

    def pytest_exception_interact(self, call: Any, report: Any) -> None:
        error = call.excinfo.value
        error = error.__cause__ or error if isinstance(error, pytest.Collector.CollectError) else error
        described: list[Any] = child.describe(error)
        classes, text, _, frames = described
        place = f"{frames[-1][0]}, line {frames[-1][1]}" if frames else ""
        self.failure = self.failure or [report.nodeid.partition("::")[2], place, f"{classes[0]}: {text}"]


def run(file: str, names: dict[str, list[str]]) -> list[object]:
    home, report = child.home, _Report()
    temporary = tempfile.tempdir = os.path.join(home, ".tmp")
    os.makedirs(temporary, exist_ok=True)
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    stand_ins.install(names)
    options = ["-x", "--capture=sys", f"--rootdir={home}", f"--confcutdir={home}", f"--basetemp={temporary}/pytest"]
    status = pytest.main([*OPTIONS, *options, os.path.join(home, file)], [report])
    if not report.failure and status not in (pytest.ExitCode.OK, pytest.ExitCode.NO_TESTS_COLLECTED):
        report.failure = ["", "", "pytest could not run the tests. Look at conftest.py, if you have one."]
    return [report.passed, report.failure]
