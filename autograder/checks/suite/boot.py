"""Makes a server ready to run pytest. All of ours is imported now, since it cannot be read from behind the wall."""

import gc
import site
import sys
from importlib import import_module
from typing import Any

from ...languages.python.inside import seeds
from ...sandbox.inside import modules

_PACKAGE = __name__.rpartition(".")[0]


def set_up_apart(libraries: tuple[str, ...], preload: tuple[str, ...]) -> None:
    """For a suite's own process, which may import whatever is installed."""
    site.setquit()
    sys.path += libraries
    _load("apart")
    sys.modules.update(modules.ours)
    seeds.install()
    for name in preload:
        if name == "autograder":
            _load_public_names()
            continue
        try:
            import_module(name)
        except Exception:  # the suite's own import will meet the same error, and report it
            continue
    seeds.reset()


def set_up_beside(ours: str, module: str, function: str, *arguments: object) -> None:
    """For a student's process. The rest is Python's own set-up, after which `ours` can find pytest."""
    _load(module)
    getattr(modules.ours[module], function)(*arguments)
    _load(ours)


def run(way: str, plan: list[Any]) -> None:
    modules.ours[f"{_PACKAGE}.{way}"].run(plan)


def _load(name: str) -> None:
    """A module of ours, by its full name or its name here."""
    sys.modules.update(modules.ours)
    gc.disable()  # there is no garbage yet, and looking for it is slow
    sys.dont_write_bytecode = False
    import_module(name if "." in name else f"{_PACKAGE}.{name}")
    sys.dont_write_bytecode = True
    gc.freeze()
    gc.enable()
    modules.hide()


def _load_public_names() -> None:
    """A suite may import the assignment's plugin.py, which imports these."""
    del sys.modules["autograder"]  # a bare holder of modules, so far
    package = modules.ours["autograder"]
    sys.path.insert(0, package.__path__[0].removesuffix("autograder"))
    public = import_module("autograder")
    del sys.path[0]
    for name in ("hookimpl", *public._HOMES):
        getattr(public, name)
