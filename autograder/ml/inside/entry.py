"""Calls a competition entry."""

import contextlib
import gc
import inspect
import io
import os
from typing import Any

from ...languages.python.inside import interpreter
from ...sandbox.inside import child


def _find(name: str) -> Any:
    return getattr(interpreter.load(interpreter.scope.files[0]), name, None)


def misfit(name: str) -> str | None:
    """Why the function cannot be called with four files."""
    if not callable(_find(name)):
        return "there is no such function"
    try:
        inspect.signature(_find(name), follow_wrapped=False).bind(*"four")
    except TypeError as error:
        return f"calling yours with those four fails: {error}"
    except ValueError:  # it has no signature to read
        pass
    return None


def enter(name: str, files: list[str]) -> None:
    paths = [os.path.join(child.home, file) for file in files]
    try:
        _find(name)(*paths)
    except SystemExit as error:
        if error.code or not os.path.exists(paths[-1]):
            raise
    for thing in gc.get_objects():  # a file that was left open would be flushed when Python exits
        if type(thing) in (io.TextIOWrapper, io.BufferedWriter, io.BufferedRandom):
            with contextlib.suppress(OSError, ValueError):
                thing.flush()
