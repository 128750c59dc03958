"""All that student code may do with a function or object that a test has passed to it."""

import argparse
import copy
import dataclasses
import datetime
import enum
import inspect
import io
import numbers
import sys
import types
from collections.abc import Callable
from typing import Any

from .remote.handles import PROTOCOL
from .remote.side import bound, parameters

INHERITED = "A TestCase cannot also derive from one of the student's classes."
_ATTRIBUTE = (
    "The student's code {} an attribute of an object that the test passed, and may only call its public methods."
    " Put the class in a module under `provided:`."
)
_RECORDS = (types.SimpleNamespace, argparse.Namespace, datetime.date, numbers.Number)
_WITHHELD = ("method_calls", "set_authorizer", "enable_load_extension", "load_extension", "setconfig")
_LABELS = ("__name__", "__qualname__", "__module__", "__doc__")


def perform(action: str, arguments: Any, note: Callable[[str], None]) -> object:
    match action, arguments:
        case "special", (_, str(name), target, tuple(given), tuple(options)) if name in PROTOCOL:
            return bound(type(target), name, target, type(target))(*given, **dict(options))
        case "getattr", (target, str(name)):
            return _attribute(target, name, note)
        case "copy" | "deepcopy", (target,):
            return (copy.copy if action == "copy" else copy.deepcopy)(target)
        case "dir", (target,):
            return [name for name in dir(target) if not name.startswith("_")]
        case "signature", (target,):
            return parameters(target, whole=False)
        case "setattr" | "delattr", _:
            note(_ATTRIBUTE.format("changed"))
    raise AttributeError("an object that the tests passed can only be used through its public methods")


def _attribute(target: Any, name: str, note: Callable[[str], None]) -> object:
    if type(name) is not str:
        raise TypeError("an attribute's name is a string")
    if name in _LABELS and isinstance(label := getattr(target, name), str | None):
        return label
    if name in PROTOCOL and not isinstance(target, type):
        return getattr(target, name)
    if not name.startswith("_") and not _belongs_to_framework(target, name):
        if _is_field(target, name):
            return getattr(target, name)
        computed = inspect.isdatadescriptor(inspect.getattr_static(target, name, None))
        if not computed and callable(method := getattr(target, name)):
            return method
        note(_ATTRIBUTE.format("read"))
    raise AttributeError(f"{type(target).__name__!r} object has no public method {name!r}")


def _belongs_to_framework(target: object, name: str) -> bool:
    """`skipTest`, `configure_mock` and their like, and what would lift the guard on a database connection."""
    kinds = (*type(target).__mro__, *(target.__mro__ if isinstance(target, type) else ()))
    theirs = (kind for kind in kinds if kind is type or kind.__module__.partition(".")[0] in ("unittest", "_pytest"))
    return name in _WITHHELD or any(name in vars(kind) for kind in theirs)


def _is_field(target: Any, name: str) -> bool:
    """A record is passed for the sake of its fields."""
    mock = sys.modules.get("unittest.mock")
    if isinstance(target, _RECORDS) or (mock and isinstance(target, mock.NonCallableMock)):
        return True
    if dataclasses.is_dataclass(target) and not isinstance(target, type):
        return name in (field.name for field in dataclasses.fields(target))
    if isinstance(target, tuple):
        return name in getattr(target, "_fields", ())
    if isinstance(target, enum.EnumMeta):
        return name in target.__members__
    if isinstance(target, io.IOBase):
        return name in ("closed", "name", "mode", "encoding")
    if isinstance(target, enum.Enum):
        return name in ("name", "value")
    return isinstance(target, BaseException) and name == "args"
