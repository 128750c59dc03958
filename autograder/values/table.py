"""The table of value types, which the wall, suites and comparison all go by."""

from .arrays import ARRAY
from .base import ValueType, package_of
from .pandas_types import PANDAS
from .records import RECORDS
from .sparse import SPARSE
from .standard import OPAQUE, STANDARD
from .tensors import TENSOR

BY_NAME: dict[str, ValueType] = {}
_BY_CLASS: dict[str, ValueType] = {}


def add(*types: ValueType) -> None:
    for entry in types:
        BY_NAME[entry.name] = entry
        _BY_CLASS.update(dict.fromkeys(entry.classes, entry))


def type_of(kind: type) -> ValueType | None:
    """The entry for a class, or for a base of it from the same package. Anyone else's subclass has none."""
    package = package_of(kind)
    for base in kind.__mro__:
        if package_of(base) == package and (entry := _BY_CLASS.get(f"{package}.{base.__name__}")):
            return entry
    return None


add(OPAQUE, *STANDARD, *RECORDS, ARRAY, TENSOR, SPARSE, *PANDAS)
