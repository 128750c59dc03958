"""Handles for the other side's objects. Each is an instance of a Mirror, which stands for the object's class.

A mirror has the special methods that its class has and no others, so `callable`, `iter` and the abstract base
classes see it as it is. One of a subclass of a plain type or an exception really derives from that type.
"""

import functools
import io
import re
import sys
import types
from abc import ABCMeta
from collections import deque
from typing import Any

COMPARISONS = {f"__{name}__" for name in ("eq", "ne", "lt", "le", "gt", "ge")}
ARITHMETIC = {
    f"__{side}{name}__"
    for side in ("", "r", "i")
    for name in re.findall(r"\w+", "add sub mul matmul truediv floordiv mod divmod pow lshift rshift and or xor")
}
_OTHERS = """call repr str format bytes hash bool len iter next reversed contains getitem setitem delitem enter exit neg
    pos abs invert int float complex index round trunc floor ceil fspath await aiter anext aenter aexit"""
PROTOCOL = COMPARISONS | ARITHMETIC | {f"__{name}__" for name in _OTHERS.split()}
DESCRIPTOR = {"__get__", "__set__", "__delete__", "__set_name__"}

_OWN = {"__reduce_ex__", "__reduce__", "__copy__", "__deepcopy__"}
_OF_ERRORS = {"__traceback__", "__context__", "__cause__", "__suppress_context__", "__notes__", "with_traceback"}
_OF_CLASSES = {"__name__", "__qualname__", "__module__", "__mro__", "__bases__", "__base__", "__dict__", "__class__"}
_OF_CLASSES |= {"mro", "__flags__", "__subclasses__", "__subclasshook__", "__init_subclass__", "__mirrored__", *_OWN}
# numpy would take the first two for an address to read, and inspect would evaluate the third.
_NEVER = {"__array_interface__", "__array_struct__", "__text_signature__"}
# What a handle may give as its `__class__`, for `isinstance`.
_KINDS: tuple[type, ...] = (
    *(types.FunctionType, types.MethodType, types.GeneratorType, types.CoroutineType, types.MappingProxyType),
    *(types.ModuleType, map, filter, zip, enumerate, reversed, property, functools.partial),
    *(re.Pattern, re.Match, io.StringIO, io.BytesIO, io.TextIOWrapper, type({}.keys()), type({}.values())),
)
_LOOKS = {(kind.__module__, kind.__qualname__): kind for kind in _KINDS}
_LOOKS_IF_LOADED = {("argparse", "Namespace"), ("uuid", "UUID"), ("types", "SimpleNamespace")}
_MARKS = {("enum", "Enum"), ("enum", "Flag"), ("collections", "Counter")}

side: Any = None  # this process's end of the conversation


def is_handle(value: object) -> bool:
    return issubclass(type(type(value)), Mirror) or issubclass(type(value), Mirror)


def loaded(module: str, name: str) -> Any:
    """What a module that is already imported has by that name, or None. Nothing is run to find out."""
    found: Any = sys.modules.get(module)
    for part in name.split("."):
        found = vars(found).get(part) if type(found) is types.ModuleType or isinstance(found, type) else None
    return found


class Member:
    """An entry in a mirror's namespace. Operators and `super()` find these; other attributes are simply asked for."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.owner: Any = None
        self.original: object = None  # what it stood for, once a test has patched it

    def __get__(self, target: object, owner: object = None) -> object:
        if self.name in PROTOCOL or self.name in DESCRIPTOR:
            return self if target is None else types.MethodType(self, target)
        return side.ask("member", self.owner, self.name, target, owner)

    def __call__(self, target: object, /, *arguments: object, **options: object) -> object:
        if self.name == "__next__":
            vars_of(target).pop("iterating", None)
        if self.name == "__next__" and (ahead := vars_of(target).get("ahead")) is not None:
            if not ahead:
                ahead.extend(side.ask("drain", target))
            item, error = ahead.popleft()
            if error is not None:
                del vars_of(target)["ahead"]
                raise error
            return item
        result = side.special(self.owner, self.name, target, arguments, options)
        if self.name == "__iter__" and result is target:
            vars_of(target)["iterating"] = True
        return result


def vars_of(handle: object) -> Any:
    return object.__getattribute__(handle, "__dict__")


class _Instance:
    """What is copied into every mirror. As a base it could come after `dict` or `Exception`, and lose to them."""

    def __getattribute__(self, name: str) -> Any:
        kind: Any = type(self)
        if name == "__class__":
            seems = kind.__mirrored__
            return (loaded(*seems) or kind) if seems in _LOOKS_IF_LOADED else _LOOKS.get(seems, kind)
        if name in _OWN or (name in _OF_ERRORS and issubclass(kind, BaseException)):
            return object.__getattribute__(self, name)
        return _attribute(self, name)

    def __setattr__(self, name: str, value: object) -> None:
        if name in _OF_ERRORS and issubclass(type(self), BaseException):
            BaseException.__setattr__(self, name, value)
        else:
            side.assign(self, name, value)

    def __delattr__(self, name: str) -> None:
        side.ask("delattr", self, name)

    def __dir__(self) -> Any:
        return side.ask("apply", "builtins", "dir", (self,), ())

    def __copy__(self) -> Any:
        return side.apply("copy", "copy", self)

    def __deepcopy__(self, memo: object) -> Any:
        return side.apply("copy", "deepcopy", self)

    def __reduce_ex__(self, protocol: object) -> Any:
        return _unpickle, (side.apply("pickle", "dumps", self),)


def _attribute(handle: object, name: str) -> Any:
    if name in _NEVER:
        raise AttributeError(name)
    return side.attribute(handle, name)


def _unpickle(data: bytes) -> Any:
    return side.apply("pickle", "loads", data)


def _read_ahead(iterator: object) -> object:
    """`list`, `sorted` and `join` ask for a length and then take every item, so these can come in batches."""
    if side.reads_ahead and vars_of(iterator).pop("iterating", False):
        vars_of(iterator).setdefault("ahead", deque())
    return NotImplemented


class Mirror(type):
    """A class of the other side's."""

    def __new__(cls, name: str, bases: tuple[type, ...], namespace: dict[str, Any], **options: object) -> Any:
        """A `class` statement with a mirror among its bases."""
        return side.subclass(name, bases, namespace, options)

    def mro(cls) -> list[type]:
        """With `Enum` and its like added, which a class cannot otherwise derive from without becoming one."""
        order = type.mro(cls)
        names = [vars(kind).get("__mirrored__", ("", "")) for kind in order]
        marks = [loaded(*name) for name in names if name in _MARKS]
        return [*order[:-1], *(mark for mark in marks if isinstance(mark, type) and mark not in order), object]

    def __call__(cls, /, *arguments: object, **options: object) -> Any:
        return side.special(None, "__call__", cls, arguments, options)

    def __getattribute__(cls, name: str) -> Any:
        if name == "__class__" and (enum := loaded("enum", "Enum")) in (cls.__mro__ or ()):
            return type(enum)
        if name in _OF_CLASSES or id(cls) not in side.numbers:
            return type.__getattribute__(cls, name)
        return _attribute(cls, name)

    def __setattr__(cls, name: str, value: object) -> None:
        if type(member := vars(cls).get(name)) is Member and member.original is None:
            member.original = side.ask("member", cls, name, None, None)
        side.ask("setattr", cls, name, value.original if type(value) is Member else value)

    def __delattr__(cls, name: str) -> None:
        side.ask("delattr", cls, name)

    def __dir__(cls) -> Any:
        return _Instance.__dir__(cls)  # type: ignore[arg-type]

    def __getitem__(cls, key: object) -> Any:
        return side.apply("operator", "getitem", cls, key)

    __iter__: Any = None


class IterableMirror(Mirror):
    """An enumeration, say."""

    def __bool__(cls) -> bool:
        return True


for _name in ("__iter__", "__len__", "__reversed__", "__contains__"):
    type.__setattr__(IterableMirror, _name, Member(_name))


def mirror(module: str, name: str, bases: tuple[type, ...], members: tuple[str, ...], iterable: bool) -> type:
    """A member that is written `-name` is None in the class, as `__hash__` often is."""
    namespace: dict[str, Any] = {}
    for member in members:
        key = member.removeprefix("-")
        if key in PROTOCOL or key in DESCRIPTOR or key == "__init__" or not key.startswith("__"):
            namespace[key] = Member(key) if key == member else None
    namespace |= {key: value for key, value in vars(_Instance).items() if callable(value)}
    if (module, name) == ("builtins", "function"):
        namespace["__get__"] = lambda self, target, owner=None: (
            self if target is None else types.MethodType(self, target)
        )
    if "__next__" in namespace:
        namespace["__length_hint__"] = _read_ahead
    namespace |= {"__module__": side.module_name(module), "__qualname__": name, "__mirrored__": (module, name)}
    made: type = type.__new__(IterableMirror if iterable else Mirror, name.rpartition(".")[2], bases, namespace)
    for value in namespace.values():
        if type(value) is Member:
            value.owner = made
    if module in ("collections.abc", "collections", "numbers") and type(real := loaded(module, name)) is ABCMeta:
        real.register(made)
    return made
