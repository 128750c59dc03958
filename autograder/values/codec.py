"""Values as tagged JSON, the only thing that crosses the wall.

None, booleans, floats, strings, small integers and lists are themselves. Everything else is an object
with one key, `{"tuple": [1, 2]}`. Reading builds only the table's types, and raises only BadValue.
Long runs of bytes may follow the JSON as they are, after a line break, in the order in which it names them.
"""

import json
import struct
from binascii import a2b_base64, b2a_base64
from collections import Counter, UserDict, UserList, deque
from collections.abc import Callable
from itertools import accumulate, chain, pairwise
from types import MappingProxyType
from typing import Any

from . import records, table
from .base import MAX_BYTES, MAX_DEPTH, MAX_ITEMS, BadValue, Opaque, check_count
from .text import text_of

_BIG = 1 << 63
_LONG = 1024  # bytes
_BARE = {type(None), bool, float, str}
_SCALARS = _BARE | {int}
_SETS = {"set": set, "frozenset": frozenset}
_FROM_BYTES: dict[str, Callable[[Any], object]] = {
    "bytes": bytes,
    "bytearray": bytearray,
    "floats": lambda data: list(struct.unpack(f"<{len(data) // 8}d", data)),
}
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
    deque: list,
    UserList: list,
    UserDict: dict,
    MappingProxyType: dict,
    type({}.keys()): list,
    type({}.values()): list,
    type({}.items()): list,
}

_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
_decode = json.JSONDecoder().raw_decode


def dumps(value: object, raw: bool = False) -> bytes:
    """ASCII, unless long runs of bytes are to be `raw`, which is many times quicker."""
    packer = _Packer(raw)
    head = _encode(packer.pack(value, 0)).encode()
    _check_size(head, sum(map(len, packer.runs)))
    return b"".join([head, b"\n", *packer.runs]) if packer.runs else head


def loads(data: bytes, build: bool = False) -> Any:
    """Decode untrusted bytes. Only with `build` does that make the objects of pandas, scipy or PyTorch."""
    end = data.find(b"\n")
    head, runs = (data, b"") if end < 0 else (data[:end], memoryview(data)[end + 1 :])
    _check_size(head, len(runs))
    try:
        return _Unpacker(runs, build).unpack(_decode(head.decode())[0], 0)
    except BadValue:
        raise
    except Exception as error:
        raise BadValue("it is not a well-formed value") from error


def _check_size(head: bytes, more: int) -> None:
    if len(head) + more >= MAX_BYTES:
        raise BadValue(f"it is larger than {MAX_BYTES >> 20} MiB")
    if len(head) > MAX_ITEMS:
        check_count(items_in(head))


def items_in(data: bytes) -> int:
    """About how many values the bytes would build."""
    end = data.find(b"\n")
    if end < 0:
        end = len(data)
    return data.count(b",", 0, end) + data.count(b"[", 0, end) + data.count(b"{", 0, end)


def _deeper(depth: int) -> int:
    if depth >= MAX_DEPTH:
        raise BadValue(f"it is nested more than {MAX_DEPTH} deep, or contains itself")
    return depth + 1


class _Packer:
    def __init__(self, raw: bool) -> None:
        self.raw, self.items = raw, 0
        self.runs: list[bytes] = []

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
            return {kind.__name__: self.run(value)}
        return self.by_table(value, depth) or self.pack(_as_plain(value), depth)

    def by_table(self, value: object, depth: int) -> object:
        entry = table.type_of(type(value)) or records.type_of(value)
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
            return {"floats": self.run(struct.pack(f"<{len(rows)}d", *rows))}
        sizes = list(map(len, rows))
        check_count(self.items + sum(sizes))
        if type(rows[0]) is dict:
            keys = list(chain.from_iterable(rows))
            values = list(chain.from_iterable(map(dict.values, rows)))
            return {"dicts": self.each([sizes, keys, values], depth)}
        if len(set(sizes)) == 1 and sizes[0]:
            return {"columns": self.each(map(list, zip(*rows, strict=True)), depth)}
        return None

    def run(self, data: bytes) -> str | int:
        """The bytes as text, or else their length."""
        if not self.raw or len(data) < _LONG:
            return b2a_base64(data, newline=False).decode()
        self.runs.append(data)
        return len(data)

    def count(self, items: int) -> None:
        self.items += items
        check_count(self.items)


def _as_plain(value: object) -> object:
    """A subclass of a plain type, or a container like one, as that type; and any other object as Opaque."""
    for base, convert in _BASES.items():
        if issubclass(type(value), base):
            return convert(value)
    return Opaque(type(value).__name__, text_of(value))


class _Unpacker:
    def __init__(self, runs: bytes | memoryview, build: bool) -> None:
        self.runs, self.build = runs, build

    def unpack(self, node: Any, depth: int) -> Any:
        if type(node) is list:
            depth = _deeper(depth)
            if set(map(type, node)) <= _SCALARS:
                return node
            return [self.unpack(item, depth) for item in node]
        if type(node) is not dict:
            return node
        ((tag, body),) = node.items()
        if tag == "int":
            return int(body, 16)
        if tag in _FROM_BYTES:
            return _FROM_BYTES[tag](self.run(body))
        if tag == "dict":
            keys, values = (self.unpack(_list(part), depth) for part in body)
            return _dict(keys, values)
        return self.from_items(tag, self.unpack(_list(body), depth))

    def run(self, body: str | int) -> bytes | memoryview:
        if isinstance(body, str):
            return a2b_base64(body)
        if not 0 <= body <= len(self.runs):
            raise TypeError
        data, self.runs = self.runs[:body], self.runs[body:]
        return data

    def from_items(self, tag: str, items: list[Any]) -> object:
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
        entry = table.BY_NAME[tag]
        return entry.inert(*items) if entry.inert and not self.build else entry.build(*items)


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
