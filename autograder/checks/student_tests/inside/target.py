"""One of the course's solutions, answering calls. Its source is in no file, and nothing that it says holds any.

Every question is the student's, and may be forged. So all that is refused is refused here.
"""

import builtins
import contextlib
import copy
import io
import operator
import re
import sys
from importlib import import_module
from types import CodeType, FrameType, ModuleType, TracebackType
from typing import Any

from ....values import codec
from . import wire

_NEVER = (ModuleType, CodeType, FrameType, TracebackType)
# Python's own repr, which a solution may put in its answer. It has a name from the source, and an address.
_USUAL_REPR = re.compile(rb"<(?:[\w. ]|<\w{1,10}>){1,300} at 0x[0-9a-fA-F]{8,16}>")
_sources: dict[str, bytes] = {}  # by the module's full name
_names: dict[str, list[str]] = {}  # what may be asked of each module
_objects: list[object] = []
_numbers: dict[int, int] = {}


def _fill(module: ModuleType) -> None:
    exec(compile(_sources.get(module.__name__, b""), "<solution>", "exec"), vars(module))


def load(sources: dict[str, bytes], names: dict[str, list[str]]) -> None:
    _sources.update(sources)
    _names.update(names)
    wire.Importer(_sources, _fill).install()
    for name in names:
        if names[name]:
            import_module(name)


def answer(question: bytes) -> bytes:
    """How it ended, with what; the arguments that it changed; and what it printed."""
    arguments: list[Any] = []
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        try:
            action, *packed = codec.loads(question, build=True)
            arguments = [wire.unpack(node, _object) for node in packed]
            before = _states(arguments)
            try:
                ending = _returned(_perform(action, *arguments), arguments)
            except BaseException as error:
                ending = ["raised", _lineage(type(error))]
            after = _states(arguments)
            changed = [[at, wire.pack(arguments[at], _handle)] for at in after if after[at] != before[at]]
            return _USUAL_REPR.sub(b"<object>", codec.dumps([*ending, changed, printed.getvalue()]))
        except Exception:  # a forged question, or a value that cannot cross
            return codec.dumps(["raised", _lineage(ValueError), [], ""])


def _states(arguments: list[Any]) -> dict[int, bytes]:
    return {at: codec.dumps(wire.pack(one, _handle)) for at, one in enumerate(arguments) if wire.can_change(one)}


def _returned(value: object, arguments: list[Any]) -> list[Any]:
    for at, argument in enumerate(arguments):
        if value is argument and wire.can_change(value):
            return ["argument", at]
    return ["value", wire.pack(value, _handle)]


def _perform(action: str, subject: Any, *rest: Any) -> object:
    if action == "name" and rest[0] in _names[subject]:
        return getattr(sys.modules[subject], rest[0])
    if action == "call":
        keywords, *values = rest
        positional = len(values) - len(keywords)
        return subject(*values[:positional], **dict(zip(keywords, values[positional:], strict=True)))
    if action == "get" and _is_public(subject, rest[0]):
        return getattr(subject, rest[0])
    if action == "set" and _is_public(subject, rest[0]) and _is_data(subject, rest[0]):
        setattr(subject, *rest)
        return None
    if action in ("isinstance", "issubclass"):
        return getattr(builtins, action)(rest[0], subject)
    if action in ("copy", "deepcopy") and _is_own(type(subject)):
        return getattr(copy, action)(subject)
    if action in wire.OPERATIONS and id(subject) in _numbers:  # and is not a text, whose `%` would give any repr
        return getattr(operator, f"__{action}__")(subject, *rest)
    if action in wire.REFLECTED and _is_own(type(subject)):
        return _reflected(action, subject, rest[0])
    if action in wire.CONVERSIONS:
        return _converted(action, subject, rest)
    if action in ("enter", "exit") and _is_own(type(subject)):
        return getattr(type(subject), f"__{action}__")(subject, *[None] * 3 * (action == "exit"))
    raise AttributeError


def _reflected(action: str, subject: object, other: object) -> object:
    method = getattr(type(subject), f"__{action}__", None)
    if not method or (result := method(subject, other)) is NotImplemented:
        raise TypeError
    return result


def _converted(action: str, subject: Any, rest: tuple[Any, ...]) -> object:
    """Python's own repr and hash tell an object's name and address, which are not behaviour."""
    if action == "hash" and not _defines(subject, "__hash__"):
        hash(subject)
        return _numbers[id(subject)]
    if action not in ("repr", "str", "format"):
        return getattr(builtins, action)(subject, *rest)
    if _defines(subject, "__repr__") or (action != "repr" and _defines(subject, f"__{action}__")):
        return getattr(builtins, action)(subject, *rest)
    return "<object>"


def _defines(subject: object, method: str) -> bool:
    return _is_own(type(subject)) and getattr(type(subject), method) is not getattr(object, method)


def _is_own(kind: type) -> bool:
    return kind.__module__ in _sources


def _is_public(subject: object, name: object) -> bool:
    """Only of the solution's own classes: a library's object, or a generator, could lead to files or frames."""
    kind = subject if isinstance(subject, type) else type(subject)
    return type(name) is str and not name.startswith("_") and name != "mro" and _is_own(kind)


def _is_data(subject: object, name: str) -> bool:
    """To replace a method, or anything of a class's, would be a patch."""
    return not isinstance(subject, type) and not callable(getattr(type(subject), name, None))


def _handle(value: object) -> list[Any]:
    if isinstance(value, _NEVER):
        raise AttributeError
    if id(value) not in _numbers:
        _numbers[id(value)] = len(_objects)
        _objects.append(value)
    if isinstance(value, type) and issubclass(value, BaseException):
        return ["exception", _lineage(value)]
    if isinstance(value, type) and not _is_own(value) and value not in (int, float, str, bool, list, dict, tuple, set):
        raise AttributeError
    if isinstance(value, type) and _is_shared(value):
        return ["class", _numbers[id(value)], value.__module__, value.__name__, "__call__" in dir(value)]
    has_class = _is_shared(type(value)) and not isinstance(value, BaseException)
    return ["object", _numbers[id(value)], callable(value), _handle(type(value)) if has_class else None]


def _is_shared(kind: type) -> bool:
    """Whether every target has a class of this name."""
    return kind.__name__ in _names.get(kind.__module__, ())


def _object(tag: str, number: int) -> object:
    return _objects[number]


def _lineage(kind: type) -> list[list[str]]:
    """An exception's classes, each with its module. Of the solution's own, only those that every target has."""
    bases = (base for base in kind.__mro__ if issubclass(base, BaseException))
    shown = (base for base in bases if not _is_own(base) or _is_shared(base))
    return [[base.__module__, base.__name__] for base in shown]
