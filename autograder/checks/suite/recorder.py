"""The pytest plugin. It tells the worker of each test as it starts and ends, in the forms that `messages` lists."""

import inspect
import linecache
import numbers
import os
import random
import re
import textwrap
import traceback
from collections import Counter
from collections.abc import Generator
from fractions import Fraction
from typing import Any, NoReturn

import pytest

from ...languages.python.inside import seeds
from ...sandbox.inside import child
from ...values.text import cut, text_of
from . import decorators, subtests
from .protocol import ORDER, Link, Plan

_NOISE = re.compile(r" at 0x[0-9a-f]+(?=>)|Use -v to get more diff|, use '?-vv'? to show")


class Recorder:
    def __init__(self, plan: Plan, link: Link) -> None:
        self.plan, self.link = plan, link
        self.root = child.home + os.sep
        self.keys: dict[pytest.Item, str] = {}
        self.account, self.output = [""], ""
        self.equality: dict[str, bool] = {}
        self.theirs: set[str] = set()  # the student's files that are in this folder

    def raised(self, error: BaseException) -> bytes:
        """Where the student's code raised this, encoded; nothing if it did not."""
        raise NotImplementedError

    def failed_import(self, error: BaseException) -> str:
        """The student's module whose import raised this, if one did."""
        raise NotImplementedError

    def is_foreign(self, value: object) -> bool:
        """Whether it is the student's, and so neither a test nor a score."""
        raise NotImplementedError

    @pytest.hookimpl(tryfirst=True)
    def pytest_load_initial_conftests(self) -> None:
        seeds.restart(str(self.plan.seed % 2**20))  # not all of it, since a generator that is passed shows its seed
        random.seed(self.plan.seed)

    @pytest.fixture(scope="session")
    def doctest_namespace(self) -> dict[str, object]:
        """The doctest plugin is off, but a conftest.py may still ask for its fixture."""
        return {}

    @pytest.hookimpl(tryfirst=True)
    def pytest_pycollect_makeitem(self, obj: object) -> list[object] | None:
        return [] if self.is_foreign(obj) else None

    @pytest.hookimpl(tryfirst=True)
    def pytest_report_teststatus(self) -> tuple[str, str, str]:
        return "", "", ""  # print nothing

    def pytest_exception_interact(self, node: object, call: pytest.CallInfo[object]) -> None:
        if isinstance(node, pytest.Collector) and call.excinfo:
            self.uncollected(node.nodeid, call.excinfo.value)

    def uncollected(self, where: str, error: BaseException) -> None:
        while not self.raised(error) and error.__cause__:  # pytest wraps what an import raises
            error = error.__cause__
        self.link.send("uncollected", where, self.failure(error), self.failed_import(error))

    def finish(self, complaint: str) -> NoReturn:
        self.link.end("end", "finished", cut(complaint.replace(self.root, ""), 2000))

    def broken(self, reason: str) -> NoReturn:
        self.link.end("end", "broken", cut(reason, 2000))

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        """Report all the tests, and keep those that this process is to run."""
        seen = Counter[str]()
        cases = []
        for item in items:
            function = item.nodeid.partition("[")[0][:1000]
            seen[function] += 1
            self.keys[item] = f"{function} {seen[function]}"
            cases.append(self.case(item))
        first = min((visibility for _, _, visibility, *_ in cases), key=ORDER.index, default="")
        wanted = self.plan.wanted or {key for key, _, visibility, *_ in cases if visibility == first}
        items[:] = [item for item in items if self.keys[item] in wanted]
        self.link.send("collected", cases)

    def case(self, item: Any) -> list[Any]:
        function = getattr(item, "obj", None)

        def mark(name: str, default: object = None) -> Any:
            return getattr(function, f"__{name}__", getattr(getattr(item, "cls", None), f"__{name}__", default))

        visibility, number, board = mark("visibility", self.plan.visibility), mark("number", ""), mark("leaderboard")
        weight = self.exact(mark("weight"))
        if visibility not in ORDER:
            self.broken(f"{item.nodeid}: @visibility takes one of {', '.join(ORDER)}")
        if mark("weight") is not None and (weight is None or Fraction(weight) < 0):
            self.broken(f"{item.nodeid}: a weight is a number, 0 or more")
        title = ""
        if weight is not None or number or board:  # Gradescope names a test by its docstring
            title = (inspect.getdoc(function) or "").partition("\n")[0]
        key, name = self.keys[item], item.nodeid
        if len(name) > 500:
            name = f"{name[:500]}… (case {key.rpartition(' ')[2]})"
        board = board and [str(part)[:200] for part in board]
        excuse = cut(str(mark("hide_errors") or ""), 5000)
        return [key, name, visibility, title[:2000], weight, str(number)[:200], board, excuse]

    def begin(self) -> None:
        self.account, self.output = [""], ""
        self.equality.clear()
        self.link.noted.clear()
        decorators.reported.clear()
        subtests.forget()

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Generator[None, object, object]:
        self.link.send("start", self.keys[item])
        self.begin()
        done = yield
        score = self.exact(decorators.reported.get("set_score"))
        if (rank := decorators.reported.get("set_leaderboard_value")) is not None:
            number = self.exact(rank)
            rank = cut(text_of(rank, str), 100) if number is None else float(Fraction(number))
        self.link.send("done", self.account, self.output, score, rank, dict(list(self.equality.items())[:20]))
        return done

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, call: pytest.CallInfo[object]) -> Generator[None, Any, object]:
        report = yield
        if self.account[0] in ("", "passed", "skipped"):
            if report.failed:
                error = call.excinfo.value if call.excinfo else AssertionError(str(report.longrepr))
                self.account = self.failure(error)
            elif report.when == "call" or report.skipped:  # a subtest reports first, and the test itself last
                self.account = ["passed" if report.passed else "skipped"]
        self.output = cut(report.capstdout + report.capstderr, 8000)
        return report

    def failure(self, error: BaseException) -> list[str]:
        """The suite's line and the message. For an exception of the student's, the worker adds the rest."""
        frames = traceback.extract_tb(error.__traceback__)
        own = [frame for frame in frames if frame.filename.startswith(self.root) and frame.filename not in self.theirs]
        given = "\n".join(map(_statement, own[-3:]))
        if case := subtests.case_of(error):
            given += f"\nIn the case {case}"
        text = _NOISE.sub("", cut(text_of(error, str).replace(self.root, ""), 3000)).rstrip()
        detail = f"{cut(type(error).__name__, 100)}: {text}"
        if isinstance(error, AssertionError | pytest.fail.Exception):
            reason, detail = "assertion", text
        elif isinstance(error, MemoryError):
            reason, detail = "memory", ""
        elif type(error).__name__ == "TimeoutExpired":
            reason = "waiting"
        elif isinstance(error, ImportError):
            reason, detail = "import", re.sub(r" \([^()]*\)$", "", detail)
        else:
            reason = "error"
        return [reason, detail, given, self.raised(error)[:200_000].decode(errors="replace")]

    def exact(self, number: object) -> str | None:
        """A finite number, as text of bounded length that Fraction reads."""
        if self.is_foreign(number) or not isinstance(number, numbers.Number):
            return None
        try:
            rounded = Fraction(number) if isinstance(number, int | Fraction) else Fraction(repr(float(str(number))))
        except (ValueError, OverflowError):
            return None
        return str(rounded.limit_denominator(10**40)) if abs(rounded) < 10**50 else None


def _statement(frame: traceback.FrameSummary) -> str:
    first = frame.lineno or 0
    last = min(getattr(frame, "end_lineno", None) or first, first + 7)
    lines = linecache.getlines(frame.filename)[first - 1 : last]
    return cut(textwrap.dedent("".join(lines)).rstrip(), 600)
