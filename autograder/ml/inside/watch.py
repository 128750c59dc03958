"""Notes whether a model calls any of the student's functions, or a method of their classes."""

from types import FunctionType
from typing import Any

from ...languages.python.inside import interpreter

_called: list[str] = []


def watch(names: list[str]) -> None:
    module = interpreter.load(interpreter.scope.files[0])
    for name in names:
        thing = getattr(module, name, None)
        if isinstance(thing, type):
            for method, function in list(vars(thing).items()):
                if type(function) is FunctionType:
                    _wrap(thing, method, function)
        elif callable(thing):
            _wrap(module, name, thing)


def was_used() -> bool:
    return bool(_called)


def _wrap(holder: object, name: str, function: Any) -> None:
    """It steps aside after the first call."""

    def noting(*arguments: object, **keywords: object) -> object:
        _called.append(name)
        setattr(holder, name, function)
        return function(*arguments, **keywords)

    setattr(holder, name, noting)
