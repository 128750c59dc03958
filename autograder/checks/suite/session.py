"""One run of pytest in the working folder, with no settings but ours."""

import contextlib
import io
import os
import sys
import tempfile
import traceback
from importlib import import_module
from typing import NoReturn

import pytest
from _pytest.config import default_plugins

from ...sandbox.inside import child
from . import decorators, subtests
from .recorder import Recorder

_UNUSED = {"cacheprovider", "stepwise", "doctest", "junitxml", "pastebin", "faulthandler", "setuponly", "setupplan"}
_UNUSED |= {"unraisableexception", "threadexception"}
OPTIONS = [
    *("-c", os.devnull, "-qq", "--no-summary", "--tb=native", "--color=no", "--continue-on-collection-errors"),
    *("-overbosity_assertions=0", "-otruncation_limit_lines=30"),
    *(f"-pno:{name}" for name in sorted(_UNUSED)),
]

for _plugin in default_plugins:  # once in the server, and not in each of its forks
    if _plugin not in _UNUSED:
        import_module(f"_pytest.{_plugin}")
for _module in ("pdb", "_pytest._argcomplete"):  # and what it would import as it starts
    import_module(_module)


def run(recorder: Recorder, options: list[str], paths: list[str]) -> NoReturn:
    try:
        home = child.home
        temporary = tempfile.tempdir = os.path.join(home, ".tmp")
        os.makedirs(temporary, exist_ok=True)
        options = [*options, f"--rootdir={home}", f"--confcutdir={home}", f"--basetemp={temporary}/pytest"]
        os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
        decorators.install(recorder.plan.files)
        subtests.install()
        sys.stderr = complaints = _Complaints()
        with contextlib.suppress(BaseException):  # what the student's code raises may be of any class
            pytest.main([*OPTIONS, *options, *(os.path.join(home, path) for path in paths)], [recorder])
        recorder.finish(complaints.getvalue())
    except BaseException:
        recorder.broken(f"pytest could not be run: {traceback.format_exc(-1)}")


class _Complaints(io.StringIO):
    """The start of what is written to it."""

    def write(self, text: str) -> int:
        if self.tell() < 1 << 16:
            super().write(text)
        return len(text)
