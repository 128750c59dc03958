"""Objects that are told by what they are, not by their class: dataclasses, named tuples, enums and the like.

They cross by content. A suite, which can hold the objects themselves, has no use for this.
"""

import enum
import sys
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

from .base import Content, ValueType, package_of, require, sentence
from .text import show

# Classes whose text is all there is to an instance.
_NAMES = {"numpy.dtype", "torch.dtype", "torch.device", "pandas.ExtensionDtype", "pathlib.PurePath", "uuid.UUID"}

# From a plugin: what stands for an instance of each class, which is named as `Class` or `package.Class`.
added: dict[str, Callable[[Any], object]] = {}


class Record(Content):
    """An object with fields. One field named "" is all of its content."""

    def __init__(self, kind: str, fields: dict[str, Any]) -> None:
        require(dict, fields)
        require(str, kind, *fields)
        self.kind, self.fields = kind, fields

    def __repr__(self) -> str:
        if "" in self.fields:
            return f"{self.kind}({show(self.fields[''])})"
        return f"{self.kind}({', '.join(f'{name}={show(value)}' for name, value in list(self.fields.items())[:30])})"

    def __eq__(self, other: object) -> bool:  # as a key of a dict, or in a set
        return isinstance(other, Record) and (self.kind, self.fields) == (other.kind, other.fields)

    def __hash__(self) -> int:
        return hash((self.kind, frozenset(self.fields.items())))

    def difference(self, actual: Any, comparison: Any, path: str) -> str | None:
        """Fields that only the answer has are its own business."""
        for name, value in self.fields.items():
            if name not in actual.fields:
                return sentence(path, f"{self.kind} to have the field {name}")
            found: str | None = comparison.difference(value, actual.fields[name], f"{path}.{name}" if name else path)
            if found is not None:
                return found
        return None

    def inner(self) -> list[object]:
        return list(self.fields.values())

    def with_inner(self, values: list[Any]) -> Content:
        return Record(self.kind, dict(zip(self.fields, values, strict=True)))


class Named(tuple[Any, ...]):
    """A named tuple, which is a tuple still."""

    kind: str
    fields: dict[str, Any]

    def __repr__(self) -> str:
        return repr(Record(self.kind, self.fields))


def _named(names: str, *items: object) -> Named:
    made = Named(items)
    made.kind, *fields = names.split()
    made.fields = dict(zip(fields, items, strict=True))
    return made


def _named_parts(value: Any) -> list[object]:
    names = [value.kind, *value.fields] if isinstance(value, Named) else [type(value).__name__, *value._fields]
    return [" ".join(names), *value]


def _parts(value: Any) -> list[object]:
    if isinstance(value, Record):
        return [value.kind, value.fields]
    kind, classes = type(value).__name__, _classes(type(value))
    if name := next((name for name in classes if name in added), None):
        return [name.rpartition(".")[2], {"": added[name](value)}]
    if isinstance(value, enum.Enum):
        return [kind, {"": value.name or value.value}]
    if isinstance(value, type):
        return ["class", {"": value.__name__}]
    if name := next((name for name in classes if name in _NAMES), None):
        return [name.rpartition(".")[2], {"": str(value)}]
    if isinstance(value, SimpleNamespace):
        return [kind, vars(value)]
    declared = sys.modules["dataclasses"].fields(value)
    fields = [field.name for field in declared if field.compare]
    return [kind, {name: getattr(value, name) for name in fields}]


def _classes(kind: type) -> list[str]:
    """Those that it derives from, each with its package and without."""
    names = []
    for base in kind.__mro__:
        names += [f"{package_of(base)}.{base.__name__}", base.__name__]
    return names


RECORD = ValueType("record", (), _parts, Record)
NAMED = ValueType("named tuple", (), _named_parts, _named)
RECORDS = [RECORD, NAMED]


def type_of(value: object) -> ValueType | None:
    kind = type(value)
    if added and not added.keys().isdisjoint(_classes(kind)):
        return RECORD
    if issubclass(kind, tuple):
        return NAMED if kind is Named or hasattr(kind, "_fields") else None
    if issubclass(kind, int | float | str | bytes | dict | list | set | frozenset):
        return None
    if issubclass(kind, Record | enum.Enum | type | SimpleNamespace) or hasattr(kind, "__dataclass_fields__"):
        return RECORD
    return RECORD if not _NAMES.isdisjoint(_classes(kind)) else None
