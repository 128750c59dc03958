"""What a suite imports from gradescope-utils, whether or not that is installed."""

import functools
import os
import sys
from collections.abc import Callable, Collection
from types import ModuleType
from typing import Any

reported: dict[str, Any] = {}  # the score and the leaderboard value that the running test has set


def _marking(**marks: object) -> Callable[[Any], Any]:
    def mark(test: Any) -> Any:
        for name, value in marks.items():
            setattr(test, f"__{name}__", value)
        return test

    return mark


def _reporting(setter: str, **marks: object) -> Callable[[Any], Any]:
    def decorate(test: Any) -> Any:
        @functools.wraps(test)
        def run(*arguments: object, **options: object) -> object:
            return test(*arguments, **{**options, setter: functools.partial(reported.__setitem__, setter)})

        return _marking(**marks)(run)

    return decorate


_DECORATORS: dict[str, Callable[..., object]] = {
    "weight": lambda val: _marking(weight=val),
    "number": lambda val: _marking(number=str(val)),
    "visibility": lambda val: _marking(visibility=val),
    "hide_errors": lambda val="Test failed": _marking(hide_errors=val),
    "tags": lambda *tags: _marking(tags=tags),
    "partial_credit": lambda weight: _reporting("set_score", weight=weight),
    "leaderboard": lambda column_name, sort_order="desc": _reporting(
        "set_leaderboard_value", leaderboard=(str(column_name), sort_order)
    ),
}


def install(files: Collection[str]) -> None:
    def check_submitted_files(paths: list[str], base: str = "") -> list[str]:
        present = {os.path.normpath(file) for file in files}
        return [path for path in paths if os.path.normpath(path) not in present]

    contents: dict[str, dict[str, Any]] = {
        "": {},
        ".autograder_utils": {},
        ".autograder_utils.decorators": _DECORATORS,
        ".autograder_utils.files": {"check_submitted_files": check_submitted_files},
        ".autograder_utils.json_test_runner": {"JSONTestRunner": None},  # only a runner script calls it
    }
    for suffix, names in contents.items():
        name = f"gradescope_utils{suffix}"
        module = sys.modules[name] = ModuleType(name)
        vars(module).update(names, __path__=[])
        if suffix:
            parent, _, last = name.rpartition(".")
            setattr(sys.modules[parent], last, module)
