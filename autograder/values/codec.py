"""Values as tagged JSON, the only thing that crosses the wall.

None, booleans, floats, strings, small integers and lists are themselves. Everything else is an object
with one key, `{"tuple": [1, 2]}`. Reading builds only the table's types, and raises only BadValue.
"""

import json
import struct
from binascii import a2b_base64, b2a_base64
from collections import Counter
from collections.abc import Callable
from itertools import accumulate, chain, pairwise
from typing import Any

from . import table
from .base import MAX_BYTES, MAX_DEPTH, MAX_ITEMS, BadValue, Opaque, check_count
from .text import text_of

_BIG = 1 << 63
_BARE = {type(None), bool, float, str}
_SCALARS = _BARE | {int}
_SETS = {"set": set, "frozenset": frozenset}
_BASES: dict[type, Callable[[Any], object]] = {
    int: int.__int__,
    float: float.__float__,
    str: str.__str__,
    bytes: bytes,
    dict: lambda value: dict(value.items()),
    list: list,
    tuple: tuple,
    set: set,
    frozenset: frozenset,
}

_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
_decode = json.JSONDecoder().raw_decode


def dumps(value: object) -> bytes:
    data = _encode(_Packer().pack(value, 0)).encode()
    _check_size(data)
    return data


def loads(data: bytes) -> Any:
    """Decode untrusted bytes."""
    _check_size(data)
    try:
        return _unpack(_decode(data.decode())[0], 0)
    except BadValue:
        raise
    except Exception as error:
        raise BadValue("it is not a well-formed value") from error


def _check_size(data: bytes) -> None:
    if len(data) > MAX_BYTES:
        raise BadValue(f"it is larger than {MAX_BYTES >> 20} MiB")
    if len(data) > MAX_ITEMS:
        check_count(data.count(b",") + data.count(b"[") + data.count(b"{"))


def _deeper(depth: int) -> int:
    if depth >= MAX_DEPTH:
        raise BadValue(f"it is nested more than {MAX_DEPTH} deep, or contains itself")
    return depth + 1


def _base64(data: bytes) -> str:
    return b2a_base64(data, newline=False).decode()


class _Packer:
    def __init__(self) -> None:
        self.items = 0

    def pack(self, value: Any, depth: int) -> object:
        kind = type(value)
        if kind in _BARE:
            return value
        if kind is int:
            return value if -_BIG < value < _BIG else {"int": hex(value)}
        if kind is list:
            return self.flattened(value, depth) or self.each(value, depth)
        if kind is dict:
            return {"dict": [self.each(value, depth), self.each(value.values(), depth)]}
        if kind in (tuple, set, frozenset):
            return {kind.__name__: self.each(value, depth)}
        if kind in (bytes, bytearray):
            return {kind.__name__: _base64(value)}
        return self.by_table(value, depth) or self.pack(_as_plain(value), depth)

    def by_table(self, value: object, depth: int) -> object:
        entry = table.type_of(type(value))
        if not entry:
            return None
        try:
            parts = entry.parts(value)
        except (TypeError, AttributeError):  # the second, from a student's own class of the same name
            return None
        return {entry.name: self.each(parts, depth)}

    def each(self, values: Any, depth: int) -> list[object]:
        items = list(values)
        self.count(len(items))
        depth = _deeper(depth)
        kinds = set(map(type, items))
        if kinds <= _BARE or (kinds == {int} and min(items) > -_BIG and max(items) < _BIG):
            return items
        return [self.pack(item, depth) for item in items]

    def flattened(self, rows: list[Any], depth: int) -> object:
        """A long list of floats as bytes, and one of tuples or dicts as flat lists: many times quicker to pass."""
        if len(rows) < 16 or type(rows[0]) not in (float, tuple, dict) or len(set(map(type, rows))) > 1:
            return None
        if type(rows[0]) is float:
            self.count(len(rows))
            return {"floats": _base64(struct.pack(f"<{len(rows)}d", *rows))}
        sizes = list(map(len, rows))
        check_count(self.items + sum(sizes))
        if type(rows[0]) is dict:
            keys = list(chain.from_iterable(rows))
            values = list(chain.from_iterable(map(dict.values, rows)))
            return {"dicts": self.each([sizes, keys, values], depth)}
        if len(set(sizes)) == 1 and sizes[0]:
            return {"columns": self.each(map(list, zip(*rows, strict=True)), depth)}
        return None

    def count(self, items: int) -> None:
        self.items += items
        check_count(self.items)


def _as_plain(value: object) -> object:
    """An instance of a subclass of a plain type as that type, and any other object as Opaque."""
    for base, convert in _BASES.items():
        if issubclass(type(value), base):
            return convert(value)
    return Opaque(type(value).__name__, text_of(value))


def _unpack(node: Any, depth: int) -> Any:
    if type(node) is list:
        depth = _deeper(depth)
        if set(map(type, node)) <= _SCALARS:
            return node
        return [_unpack(item, depth) for item in node]
    if type(node) is not dict:
        return node
    ((tag, body),) = node.items()
    if type(body) is str:
        return _from_text(tag, body)
    if tag == "dict":
        keys, values = (_unpack(_list(part), depth) for part in body)
        return _dict(keys, values)
    return _from_items(tag, _unpack(_list(body), depth))


def _from_text(tag: str, text: str) -> object:
    if tag == "int":
        return int(text, 16)
    data = a2b_base64(text)
    if tag == "floats":
        return list(struct.unpack(f"<{len(data) // 8}d", data))
    return {"bytes": bytes, "bytearray": bytearray}[tag](data)


def _from_items(tag: str, items: list[Any]) -> object:
    if tag == "tuple":
        return tuple(items)
    if tag in _SETS:
        return _SETS[tag](_spread(items))
    if tag == "columns":
        return list(zip(*map(_list, items), strict=True))
    if tag == "dicts":
        sizes, keys, values = map(_list, items)
        if min(sizes) < 0 or sum(sizes) != len(keys):
            raise TypeError
        spans = pairwise(accumulate(sizes, initial=0))
        return [_dict(keys[start:end], values[start:end]) for start, end in spans]
    return table.BY_NAME[tag].build(*items)


def _list(node: object) -> list[Any]:
    if type(node) is not list:
        raise TypeError
    return node


def _dict(keys: list[object], values: list[object]) -> dict[object, object]:
    return dict(zip(_spread(keys), values, strict=True))


def _spread(keys: list[object]) -> list[object]:
    """Refuse keys chosen to share a hash, which would take quadratic time to store."""
    if len(keys) > 256 and max(Counter(map(hash, keys)).values()) > 256:
        raise BadValue("too many of its keys share one hash")
    return keys
