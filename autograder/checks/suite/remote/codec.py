"""Objects as trees of plain values. A scalar is itself; anything else is a list that starts with a tag.

The contents of containers travel apart from the tree, in `fills`, so they may be deep or hold themselves.
"""

import enum
import itertools
import os
import sys
import types
import weakref
from collections import deque
from collections.abc import Iterable
from typing import Any

from ....values import table
from ....values.standard import STANDARD
from . import containers, handles, whole
from .handles import is_handle, loaded

SCALARS = {type(None), bool, int, float, str}
IMMUTABLE: dict[type, Any] = {
    int: int.__int__,
    float: float.__float__,
    str: str.__str__,
    bytes: lambda value: bytes(memoryview(value)),
    tuple: lambda value: tuple(tuple.__iter__(value)),
    frozenset: lambda value: frozenset(frozenset.__iter__(value)),
}
PRIMITIVE = (*IMMUTABLE, list, dict, set)  # a handle for an instance of a subclass of these holds its value too
_CONSTANTS = (NotImplemented, Ellipsis, type(None))
_ERROR_FIELDS = ("errno", "strerror", "filename", "name", "value", "code", "__cause__", "__suppress_context__")


def name_of(kind: type) -> tuple[str, str]:
    return str(kind.__module__), kind.__qualname__


def by_value(kind: type) -> bool:
    """Whether the table of value types carries it as it is. A slice may hold handles."""
    return kind is bytes or (kind is not slice and table.type_of(kind) is not None and not whole.is_whole(kind))


def is_plain_type(kind: Any) -> bool:
    return type(kind) is not handles.Mirror and (
        kind in (*SCALARS, *PRIMITIVE, *containers.KINDS.values(), slice, object) or table.type_of(kind) in STANDARD
    )


def is_base(kind: type) -> bool:
    """Whether a mirror derives from this class itself, as code that is written in C demands."""
    return kind in PRIMITIVE or issubclass(kind, BaseException)


def primitive(kind: type) -> Any:
    return next((base for base in PRIMITIVE if issubclass(kind, base)), None)


class Codec:
    """One side's table of what has crossed. The suite's numbers are odd and the student's even."""

    def __init__(self, first: int, common: Iterable[str], provided: Iterable[str]) -> None:
        self.provided = set(provided)  # the course's modules, of which each side has a copy
        self.common = {*sys.stdlib_module_names, *common, *self.provided} - {"unittest"}
        self.counter, self.parity = itertools.count(first, 2), first % 2
        self.objects: dict[int, Any] = {}
        self.numbers: dict[int, int] = {}  # by id(): of objects, and of handles
        self.described: dict[int, int] = {}  # by id(): of this side's classes that the other has mirrored
        self.handles: dict[int, weakref.ref[Any]] = {}
        self.released: list[int] = []
        self.shared = containers.Shared()
        self.has_values = False  # whether the message holds more than lists and scalars
        self.unsent = deque[int]()  # containers whose contents the message has yet to carry

    def is_common(self, value: Any) -> bool:
        """Whether both sides can have this class or function, by its name."""
        module, name = getattr(value, "__module__", None), getattr(value, "__qualname__", None)
        named = type(module) is type(name) is str and module.partition(".")[0] in self.common
        return named and loaded(module, name) is value  # type: ignore[arg-type]

    def place(self, value: Any) -> tuple[str, str] | None:
        """Where the student's process has its own copy of a module, class, function or enum member."""
        if isinstance(value, types.ModuleType):
            return (value.__name__, "") if value.__name__.partition(".")[0] in self.common else None
        if isinstance(value, enum.Enum | types.MethodDescriptorType | types.WrapperDescriptorType):
            owner = type(value) if isinstance(value, enum.Enum) else value.__objclass__
            name = value.name if isinstance(value, enum.Enum) else value.__name__
            return (owner.__module__, f"{owner.__qualname__}.{name}") if self.is_common(owner) else None
        named = isinstance(value, type | types.FunctionType | types.BuiltinFunctionType)
        return (value.__module__, value.__qualname__) if named and self.is_common(value) else None

    def export(self, value: object) -> int:
        if id(value) not in self.numbers:
            self.keep(next(self.counter), value)
        return self.numbers[id(value)]

    def keep(self, number: int, value: Any) -> Any:
        self.objects[number], self.numbers[id(value)] = value, number
        return value

    def members(self, kind: type) -> Iterable[str]:
        """The names in a class that the other side is told of."""
        return vars(kind)

    def encode_all(self, items: Any) -> list[Any]:
        if SCALARS.issuperset(map(type, items)):
            return list(items)
        return [item if type(item) in SCALARS else self.encode(item) for item in items]

    def encode(self, value: Any) -> Any:
        kind = type(value)
        if kind in SCALARS:
            return value
        if kind is tuple or kind is frozenset:
            return [kind.__name__, *self.encode_all(value)]
        if number := self.shared.numbers.get(id(value)):
            if self.shared.altered(number):
                self.unsent.append(number)
            return ["known", number]
        if (number := self.numbers.get(id(value))) and (number % 2 != self.parity or is_handle(value)):
            return ["known", number]
        self.has_values = True
        if containers.KINDS.get(kind.__name__) is kind:
            setting = getattr(value, "maxlen", None), getattr(value, "default_factory", None)
            return ["container", self._share(next(self.counter), value), kind.__name__, *self.encode_all(setting)]
        if containers.is_array(value):
            self.shared.add(number := next(self.counter), value)
            return ["array", number, value]
        if whole.is_whole(kind) and (data := whole.dumps(value)):
            return self._encode_whole(value, data)
        if by_value(kind) and not hasattr(value, "mask"):
            return ["plain", value]
        if kind is slice:
            return ["slice", *self.encode_all((value.start, value.stop, value.step))]
        for position, constant in enumerate(_CONSTANTS):
            if value is constant:
                return ["constant", position]
        if kind.__module__.startswith(("pathlib", "_pytest._py.path")) and hasattr(kind, "__fspath__"):
            return ["path", os.fspath(value), kind.__name__.startswith("Pure")]
        return self.encode_object(value)

    def _encode_whole(self, value: object, data: bytes) -> Any:
        """A tensor stays in step, as an array does. A frame of the suite's does so until the call returns."""
        number = None
        if whole.is_tensor(value) or (whole.is_frame(value) and self.parity):
            self.shared.add(number := next(self.counter), value)
        return ["whole", number, ["plain", data]]

    def encode_object(self, value: Any) -> Any:
        kind = type(value)
        if issubclass(kind, type):
            return self.encode_class(value, real=is_plain_type(value) or value.__module__ in self.provided)
        number, base = self.export(value), primitive(kind)
        if issubclass(kind, BaseException):
            return ["error", number, self.encode_class(kind), *self.encode_all(self.error_parts(value))]
        if kind.__module__ in self.provided and self.is_common(kind) and hasattr(value, "__dict__"):
            if hasattr(kind, "__members__"):
                return ["choice", number, self.encode_class(kind, real=True), value.name]
            if not any("__new__" in vars(base) for base in kind.__mro__[:-1]):
                return ["copy", number, self.encode_class(kind, real=True), self.encode(vars(value))]
        described = self.encode_class(kind)
        if base in IMMUTABLE:
            return ["object", number, described, self.encode(IMMUTABLE[base](value))]
        return ["object", self._share(number, value) if base else number, described, None]

    def error_parts(self, error: BaseException) -> tuple[object, ...]:
        fields = {name: getattr(error, name, None) for name in _ERROR_FIELDS}
        if self.is_common(type(error)):
            fields |= vars(error)
        return error.args, tuple((name, value) for name, value in fields.items() if value is not None)

    def encode_class(self, kind: type, real: bool = False) -> Any:
        """`real` asks for the other side's own copy of the class, where it has one, and not a mirror."""
        if is_handle(kind):
            return ["known", self.numbers[id(kind)]]
        if (real or is_base(kind)) and self.is_common(kind):
            # The fallback serves where the other side has not imported it, and so cannot be looking for it.
            return ["class", *name_of(kind), None if kind.__module__ == "builtins" else self._describe(kind)]
        return self._describe(kind)

    def _describe(self, kind: type) -> Any:
        if id(kind) in self.described:
            return ["known", self.described[id(kind)]]
        bases = [self.encode_class(base) for base in kind.__bases__ if base is not object]
        number = self.described[id(kind)] = next(self.counter)
        self.objects[number] = kind
        names = [("-" if vars(kind)[name] is None else "") + name for name in self.members(kind) if type(name) is str]
        return ["mirror", number, *name_of(kind), ["tuple", *bases], ["tuple", *names], hasattr(type(kind), "__iter__")]

    def _share(self, number: int, container: object) -> int:
        self.shared.add(number, container)
        self.unsent.append(number)
        return number

    def decode_all(self, nodes: list[Any]) -> list[Any]:
        if SCALARS.issuperset(map(type, nodes)):
            return nodes
        return [node if type(node) in SCALARS else self.decode(node) for node in nodes]

    def decode(self, node: Any) -> Any:
        if type(node) in SCALARS:
            return node
        match node:
            case ["tuple", *items]:
                return tuple(self.decode_all(items))
            case ["known", int(number)]:
                return self.find(number)
            case ["plain", value] if by_value(type(value)):
                return value
            case ["array", int(number), value] if containers.is_array(value):
                self.shared.add(self._theirs(number), value)
                return value
            case [str(tag), *fields]:
                return self.build(tag, self.decode_all(fields))
        raise ValueError("not a node")

    def build(self, tag: str, fields: list[Any]) -> Any:
        match tag, fields:
            case "frozenset", _:
                return frozenset(fields)
            case "slice", _:
                return slice(*fields)
            case "whole", [number, bytes(data)]:
                value = whole.loads(data)
                if number is not None:
                    self.shared.add(self._theirs(number), value)
                return value
            case "constant", [position]:
                return _CONSTANTS[position]
            case "path", [str(text), pure]:
                import pathlib

                return pathlib.PurePath(text) if pure else pathlib.Path(text)
            case "container", [number, name, longest, factory]:
                settings = {"deque": ((), longest), "defaultdict": (factory,)}.get(name, ())
                self.shared.add(self._theirs(number), made := containers.KINDS[name](*settings))
                return made
            case "class", [str(module), str(name), fallback]:
                kind = loaded(module, name)
                safe = isinstance(kind, type) and self.is_common(kind)
                if safe and (is_plain_type(kind) or is_base(kind) or kind.__module__ in self.provided):
                    return kind
                return fallback or Exception
            case "mirror", [number, str(module), str(name), tuple(bases), tuple(members), iterable]:
                if all(is_handle(base) or is_base(base) for base in bases):
                    return self.keep(self._theirs(number), handles.mirror(module, name, bases, members, iterable))
            case _, [number, *_] if (found := self._held(self._theirs(number))) is not None:
                return found
            case "error", [number, kind, tuple(arguments), tuple(attributes)] if issubclass(kind, BaseException):
                return self.keep(self._theirs(number), _error(kind, arguments, attributes))
            case "object" | "copy" | "choice", [number, kind, value] if issubclass(type(kind), handles.Mirror):
                return self._handle(self._theirs(number), kind, value)
            case "choice", [number, kind, str(name)] if kind.__module__ in self.provided:
                return kind[name]
            case "copy", [number, kind, dict(state)] if kind.__module__ in self.provided:
                object.__setattr__(made := object.__new__(kind), "__dict__", state)
                return self.keep(self._theirs(number), made)
        raise ValueError(f"not a well-formed {tag}")

    def find(self, number: int) -> Any:
        if number in self.shared.containers:
            return self.shared.containers[number]
        if (found := self._held(number)) is None:
            raise ValueError("not a number that is in use")
        return found

    def _held(self, number: int) -> Any:
        reference = self.handles.get(number)
        return reference() if reference else self.objects.get(number)

    def _theirs(self, number: int) -> int:
        if type(number) is not int or number % 2 == self.parity:
            raise ValueError("not a number that the other side may give out")
        return number

    def _handle(self, number: int, kind: Any, value: object) -> Any:
        base = primitive(kind)
        if base in IMMUTABLE:
            return self.keep(number, base.__new__(kind, value))
        if base:
            self.shared.add(number, made := base.__new__(kind))
            return self.keep(number, made)
        made = next(base for base in kind.__mro__ if base is object or (not is_handle(base) and is_base(base))).__new__(
            kind
        )
        address = id(made)

        def release(_: object) -> None:
            del self.numbers[address]
            self.released.append(number)

        self.handles[number], self.numbers[address] = weakref.ref(made, release), number
        return made


def _error(kind: Any, arguments: tuple[object, ...], attributes: tuple[tuple[str, object], ...]) -> BaseException:
    """An exception, made without running any `__init__` but a built-in one."""
    built_in = next(base for base in kind.__mro__ if base.__module__ == "builtins" and not is_handle(base))
    error: BaseException = built_in.__new__(kind, *(arguments if "Group" in built_in.__name__ else ()))
    try:  # noqa: SIM105 - contextlib is not loaded in the student's process
        built_in.__init__(error, *arguments)
    except TypeError:
        pass
    for name, value in (("args", arguments), *attributes):
        method = isinstance(type.__getattribute__(kind, "__dict__").get(name), types.FunctionType)
        if name in (*_ERROR_FIELDS, "args") or not (name.startswith("_") or method or hasattr(built_in, name)):
            try:
                BaseException.__setattr__(error, name, value)
            except (AttributeError, TypeError):
                continue
    return error
