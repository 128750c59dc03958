"""pytest in a process of its own, where the student's modules are stand-ins."""

import os
import sys
import threading
from collections.abc import Generator
from pathlib import Path
from typing import Any, NoReturn

import pytest

from ...sandbox.inside import child
from . import session
from .imports import Importer
from .protocol import Link, Plan
from .recorder import Recorder
from .remote.handles import is_handle
from .suite_side import SuiteSide

_SOURCE = "The student's source is not in the suite's folder. `inspect.getsource` can fetch it."


class Apart(Recorder):
    @pytest.hookimpl(tryfirst=True)
    def pytest_load_initial_conftests(self) -> None:
        super().pytest_load_initial_conftests()
        self.side = SuiteSide(self.plan, self.link)
        self.equality = self.side.equality
        self.importer = Importer(self.plan, self.side)
        self.importer.install()

    @pytest.hookimpl(wrapper=True)
    def pytest_fixture_setup(self, fixturedef: Any) -> Generator[None, object, object]:
        with self.side.folder.setting_up(lasts=fixturedef.scope != "function"):
            return (yield)

    @pytest.fixture
    def tmp_path(self, tmp_path_factory: pytest.TempPathFactory) -> Path:
        """pytest names it after the test's parameters, and the student's process is told the name."""
        return tmp_path_factory.mktemp("test")

    def begin(self) -> None:
        super().begin()
        self.side.folder.begin()
        self.side.surroundings.threads.clear()
        self.side.effects.append(("test",))

    def raised(self, error: BaseException) -> bytes:
        account = self.side.accounts.get(id(error))
        return account if type(account) is bytes else b""

    def failed_import(self, error: BaseException) -> str:
        failed = self.importer.failed
        return failed[1] if failed and failed[0] is error else ""

    def is_foreign(self, value: object) -> bool:
        return is_handle(value)

    def failure(self, error: BaseException) -> list[str]:
        if isinstance(error, OSError) and str(error.filename).removeprefix(self.root) in self.plan.files:
            self.link.note(_SOURCE)
        return super().failure(error)

    def finish(self, complaint: str) -> NoReturn:
        """An import that exits, or that fails in a conftest.py, ends pytest before it reports anything."""
        if not self.keys and self.importer.failed:
            self.uncollected("", self.importer.failed[0])
        super().finish(complaint)


def run(plan: list[Any]) -> NoReturn:
    recorder = Apart(Plan(*plan), Link(child.channel))
    nothing = os.open(os.devnull, os.O_RDWR)
    for descriptor in (1, 2):
        os.dup2(nothing, descriptor)
    threading.stack_size(1 << 20)  # stacks count as memory
    sys.argv = [""]
    sys.path.insert(0, child.home)
    session.run(recorder, ["--capture=sys"], [recorder.plan.suite])
