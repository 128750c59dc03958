"""One run of pytest, in a process of its own. It tells the worker of each test as it starts and ends."""

import contextlib
import inspect
import linecache
import numbers
import os
import random
import re
import sys
import tempfile
import textwrap
import traceback
from collections import Counter
from collections.abc import Generator
from fractions import Fraction
from importlib import import_module
from typing import Any, NoReturn, get_args

import pytest
from _pytest.config import default_plugins

from ...values.text import cut, text_of
from ..verdict import Visibility
from . import decorators, subtests
from .budget import Budget
from .imports import Importer
from .protocol import Case, Link, Plan, Ran
from .remote.handles import is_handle
from .suite_side import SuiteSide

_UNUSED = {"cacheprovider", "stepwise", "doctest", "junitxml", "pastebin", "faulthandler", "setuponly", "setupplan"}
_UNUSED |= {"unraisableexception", "threadexception"}
_ORDER = ("visible", "after_due_date", "after_published", "hidden")
_NOISE = re.compile(r" at 0x[0-9a-f]+(?=>)|\s*Use -v to get more diff|, use '?-vv'? to show")
_SOURCE = "The student's source is not on the judge's side. `inspect.getsource` can fetch it."

for _plugin in set(default_plugins) - _UNUSED:  # once in the worker, and not in each of its forks
    import_module(f"_pytest.{_plugin}")


class Recorder:
    """The pytest plugin."""

    def __init__(self, plan: Plan, link: Link) -> None:
        self.plan, self.link, self.budget = plan, link, Budget(plan.limits, link)
        self.keys: dict[pytest.Item, str] = {}
        self.ran, self.account = Ran(""), None

    @pytest.hookimpl(tryfirst=True)
    def pytest_load_initial_conftests(self) -> None:
        self.side = SuiteSide(self.plan, self.link)
        self.importer = Importer(self.plan, self.side)
        random.seed(self.plan.seed)
        self.importer.install()

    @pytest.fixture(scope="session")
    def doctest_namespace(self) -> dict[str, object]:
        """The doctest plugin is off, but a conftest.py may still ask for its fixture."""
        return {}

    @pytest.hookimpl(tryfirst=True)
    def pytest_pycollect_makeitem(self, obj: object) -> list[object] | None:
        return [] if is_handle(obj) else None  # what the suite imports from the student is not a test

    def pytest_exception_interact(self, node: object, call: pytest.CallInfo[object]) -> None:
        if isinstance(node, pytest.Collector) and call.excinfo:
            self.uncollected(node.nodeid, call.excinfo.value)

    def uncollected(self, where: str, error: BaseException) -> None:
        while not self.side.accounts.get(id(error)) and error.__cause__:  # pytest wraps what an import raises
            error = error.__cause__
        failed = self.importer.failed
        self.link.send("uncollected", where, *self.failure(error), failed and failed[0] is error and failed[1])

    def finish(self, complaint: str) -> NoReturn:
        """An import that exits, or that fails in a conftest.py, ends pytest before it reports anything."""
        if not self.keys and self.importer.failed:
            self.uncollected("", self.importer.failed[0])
        self.link.end("finished", cut(complaint.replace(self.plan.root + os.sep, ""), 2000))

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        seen = Counter[str]()
        cases = []
        for item in items:
            function = item.nodeid.partition("[")[0]
            seen[function] += 1
            self.keys[item] = f"{function} {seen[function]}"
            cases.append(self.case(item))
        first = min((case.visibility for case in cases), key=_ORDER.index, default="")
        wanted = self.plan.wanted or {case.key for case in cases if case.visibility == first}
        items[:] = [item for item in items if self.keys[item] in wanted]
        self.link.send("collected", cases)

    def case(self, item: Any) -> Case:
        function = getattr(item, "obj", None)

        def mark(name: str, default: object = None) -> Any:
            return getattr(function, f"__{name}__", getattr(getattr(item, "cls", None), f"__{name}__", default))

        case = Case(self.keys[item], item.nodeid, mark("visibility", self.plan.visibility), number=mark("number", ""))
        case.board, case.excuse = mark("leaderboard"), str(mark("hide_errors") or "")
        weight = mark("weight")
        case.weight = None if weight is None else _exact(weight)
        if case.visibility not in get_args(Visibility):
            self.link.end("broken", f"{item.nodeid}: @visibility takes one of {', '.join(_ORDER)}")
        if weight is not None and (case.weight is None or Fraction(case.weight) < 0):
            self.link.end("broken", f"{item.nodeid}: a weight is a number, 0 or more")
        if weight is not None or case.number or case.board:  # Gradescope names a test by its docstring
            case.title = (inspect.getdoc(function) or "").partition("\n")[0]
        return case

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Generator[None, object, object]:
        self.ran, self.account = Ran(""), None
        decorators.reported.clear()
        subtests.forget()
        self.side.equality.clear()
        self.side.folder.named.clear()
        self.side.surroundings.threads.clear()
        self.side.effects.append(("test",))
        self.link.send("start", self.keys[item])
        self.budget.renew()
        done = yield
        self.ran.equality = self.side.equality
        self.ran.score = _exact(decorators.reported.get("set_score"))
        if (rank := decorators.reported.get("set_leaderboard_value")) is not None:
            number = _exact(rank)
            self.ran.rank = cut(text_of(rank, str), 100) if number is None else float(Fraction(number))
        self.link.send("done", self.ran, self.account)
        return done

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, call: pytest.CallInfo[object]) -> Generator[None, Any, object]:
        report = yield
        if self.ran.outcome in ("", "passed", "skipped"):
            if report.failed:
                error = call.excinfo.value if call.excinfo else AssertionError(str(report.longrepr))
                self.ran, self.account = self.failure(error)
            elif report.when == "call" or report.skipped:  # a subtest reports first, and the test itself last
                self.ran.outcome = "passed" if report.passed else "skipped"
        self.ran.output = cut(report.capstdout + report.capstderr, 8000)
        return report

    def failure(self, error: BaseException) -> tuple[Ran, Any]:
        """The suite's line and the message. For an exception of the student's, the worker adds the rest."""
        root = self.plan.root + os.sep
        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename.startswith(root)]
        given = "\n".join(_statement(frame) for frame in frames[-3:])
        if case := subtests.case_of(error):
            given += f"\nIn the case {case}"
        text = cut(text_of(error, str).replace(root, ""), 3000)
        text = _NOISE.sub("", text)
        if isinstance(error, OSError) and str(error.filename).removeprefix(root) in self.plan.files:
            self.side.note(_SOURCE)
        if isinstance(error, AssertionError | pytest.fail.Exception):
            ran = Ran("wrong", "Wrong answer.", text, given)
        elif isinstance(error, MemoryError):
            ran = Ran("memory", "Out of memory: the test could not hold what your code gave it.", "", given)
        else:
            detail = f"{cut(type(error).__name__, 100)}: {text}"
            ran = Ran("wrong", "The test could not use what your code gave it.", detail, given)
        if isinstance(error, ImportError):
            ran.message = "The tests could not import all that they need from your code."
            ran.detail = re.sub(r" \([^()]*\)$", "", ran.detail)
        return ran, self.side.accounts.get(id(error))


def _statement(frame: traceback.FrameSummary) -> str:
    first = frame.lineno or 0
    last = min(getattr(frame, "end_lineno", None) or first, first + 7)
    lines = linecache.getlines(frame.filename)[first - 1 : last]
    return cut(textwrap.dedent("".join(lines)).rstrip(), 600)


def _exact(number: object) -> str | None:
    """A finite number, as text that Fraction reads."""
    try:
        return str(Fraction(str(number))) if isinstance(number, numbers.Number) and not is_handle(number) else None
    except ValueError:
        return str(int(number)) if isinstance(number, bool) else None


def run(link: Link) -> NoReturn:
    try:
        (plan,) = link.receive()
        nothing = os.open(os.devnull, os.O_RDWR)
        for descriptor in (0, 1, 2):
            os.dup2(nothing, descriptor)
        sys.stdout = sys.stderr = open(os.devnull, "w", encoding="utf-8")  # noqa: SIM115
        os.chdir(plan.root)
        os.mkdir(temporary := os.path.join(plan.root, ".tmp"))
        tempfile.tempdir, sys.dont_write_bytecode = temporary, True
        for name in [name for name in os.environ if name.startswith("PYTEST_") or name in ("CI", "BUILD_NUMBER")]:
            del os.environ[name]
        os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
        sys.path.insert(0, plan.root)
        decorators.install(plan.files)
        subtests.install()
        recorder = Recorder(plan, link)
        options = [f"--{name}={plan.root}" for name in ("rootdir", "confcutdir")]
        options += ["-c", os.devnull, f"--basetemp={temporary}/pytest", "--capture=sys", "--tb=native", "--color=no"]
        options += [
            "-qq",
            "-overbosity_assertions=0",
            "-otruncation_limit_lines=30",
            "--no-summary",
            "--continue-on-collection-errors",
        ]
        options += [f"-pno:{name}" for name in _UNUSED]
        sys.stderr = complaints = tempfile.SpooledTemporaryFile(mode="w+")  # noqa: SIM115
        with contextlib.suppress(BaseException):  # what the student's code raises may be of any class
            pytest.main([*options, os.path.join(plan.root, plan.suite)], [recorder])
        complaints.seek(0)
        recorder.finish(complaints.read())
    except BaseException:
        link.end("broken", f"pytest could not be run: {traceback.format_exc(-1)}")


if __name__ == "__main__":
    run(Link(os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")))
