"""pytest in the student's process, for `same_process`. The student's code can change all of it."""

import os
import sys
import traceback
from collections.abc import Generator
from typing import Any, NoReturn

import pytest

from ...sandbox.inside import child
from ...values import codec
from . import session
from .protocol import Link, Plan
from .recorder import Recorder


class Together(Recorder):
    def __init__(self, plan: Plan, link: Link) -> None:
        super().__init__(plan, link)
        self.theirs = {os.path.join(child.home, *name.split("/")) for name in {*plan.files} - {*plan.replaced}}

    def pytest_ignore_collect(self, collection_path: os.PathLike[str]) -> bool | None:
        """The student's own tests are no part of the suite."""
        return os.fspath(collection_path) in self.theirs or None

    @pytest.hookimpl(wrapper=True, tryfirst=True, specname="pytest_collection_modifyitems")
    def pytest_place_canaries(self, items: list[Any]) -> Generator[None, object, None]:
        """Half go first and half last. The suite's hooks do not choose among them, and they have no fixtures."""
        canaries = [item for item in items if item.path.name == self.plan.canary]
        items[:] = [item for item in items if item.path.name != self.plan.canary]
        yield
        for item in canaries:
            item.fixturenames = []
            self.keys[item] = self.plan.canary
        items[:] = [*canaries[::2], *items, *canaries[1::2]]

    @pytest.hookimpl(wrapper=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> Any:
        try:
            return (yield)
        except BaseException as error:  # an import that exits would end pytest before it reports anything
            self.uncollected("", error)
            raise

    def begin(self) -> None:
        super().begin()
        os.write(1, b"\0")  # where this test's output starts, should the process not live to report it

    def raised(self, error: BaseException) -> bytes:
        if not self._files(error) and not self.failed_import(error):
            return b""
        description: Any = child.describe(error)
        description[3] = [frame for frame in description[3] if frame[0] not in self.plan.replaced]
        return codec.dumps(description)

    def failed_import(self, error: BaseException) -> str:
        files = self._files(error, "<module>")
        if isinstance(error, SyntaxError) and error.filename in self.theirs:
            files.append(error.filename)
        return os.path.relpath(files[0], child.home).removesuffix(".py").replace(os.sep, ".") if files else ""

    def is_foreign(self, value: object) -> bool:
        module = value.__module__ if isinstance(value, type | type(run)) else ""
        return str(module).partition(".")[0] in self.plan.own

    def _files(self, error: BaseException, function: str = "") -> list[str]:
        """The student's files that it passed through."""
        codes = (frame.f_code for frame, _ in traceback.walk_tb(error.__traceback__))
        return [c.co_filename for c in codes if c.co_filename in self.theirs and function in ("", c.co_name)]


def run(plan: list[Any]) -> NoReturn:
    recorder = Together(Plan(*plan), Link(child.channel))
    sys.stdout.reconfigure(line_buffering=True)  # type: ignore[union-attr]
    session.run(recorder, ["--capture=tee-sys"], [recorder.plan.suite, recorder.plan.canary])
