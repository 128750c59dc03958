"""Values as tagged JSON, the only thing that crosses the wall.

None, booleans, floats, strings, small integers and lists are themselves. Everything else is an object
with one key, `{"tuple": [1, 2]}`. Reading builds only the types named here, and raises only BadValue.
"""

import json
import math
import struct
from binascii import a2b_base64, b2a_base64
from collections import Counter
from collections.abc import Callable
from itertools import accumulate, chain, pairwise
from typing import Any

MAX_BYTES = 64 << 20
MAX_ITEMS = 5_000_000
MAX_DEPTH = 100
MAX_TEXT = 10_000  # characters kept of a repr or an exception's message

_BIG = 1 << 63
_BARE = {type(None), bool, float, str}
_SCALARS = _BARE | {int}
_SEQUENCES = {"tuple": tuple, "set": set, "frozenset": frozenset}
_ARRAY_KINDS = "biufcSUmM"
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


class BadValue(ValueError):
    """A value is past the limits, or bytes are not a value."""


class Handle:
    """An object that cannot cross by value: the name of its type, and its repr."""

    def __init__(self, kind: str, text: str) -> None:
        self.kind, self.text = kind, text

    def __repr__(self) -> str:
        return self.text


def cut(text: str, limit: int = MAX_TEXT) -> str:
    return text if len(text) <= limit else f"{text[:limit]}… [{len(text) - limit:,} more characters cut]"


def text_of(value: object, show: Callable[[object], str] = repr) -> str:
    try:
        return cut(show(value))
    except Exception:
        return f"<{type(value).__name__} object>"


def as_plain(value: object) -> object:
    """An instance of a subclass of a plain type as that type, and any other object as a Handle."""
    for base, convert in _BASES.items():
        if issubclass(type(value), base):
            return convert(value)
    return Handle(type(value).__name__, text_of(value))


def dumps(value: object, refer: Callable[[Any], object] | None = None) -> bytes:
    """Encode a value. `refer` turns each object that is not plain into a value that stands for it."""
    data = _encode(_Packer(refer).pack(value, 0)).encode()
    _check_size(data)
    return data


def loads(data: bytes, resolve: Callable[[Any], object] | None = None) -> Any:
    """Decode untrusted bytes. `resolve` is given what the other side's `refer` returned."""
    _check_size(data)
    try:
        return _unpack(_decode(data.decode())[0], 0, resolve)
    except BadValue:
        raise
    except Exception as error:
        raise BadValue("it is not a well-formed value") from error


_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
_decode = json.JSONDecoder().raw_decode


def _check_size(data: bytes) -> None:
    if len(data) > MAX_BYTES:
        raise BadValue(f"it is larger than {MAX_BYTES >> 20} MiB")
    if len(data) > MAX_ITEMS:
        _check_count(data.count(b",") + data.count(b"[") + data.count(b"{"))


def _check_count(items: int) -> None:
    if items > MAX_ITEMS:
        raise BadValue(f"it has more than {MAX_ITEMS:,} items")


def _deeper(depth: int) -> int:
    if depth >= MAX_DEPTH:
        raise BadValue(f"it is nested more than {MAX_DEPTH} deep, or contains itself")
    return depth + 1


class _Packer:
    def __init__(self, refer: Callable[[Any], object] | None) -> None:
        self.refer, self.items = refer, 0

    def each(self, values: Any, depth: int) -> list[object]:
        items = list(values)
        self.items += len(items)
        _check_count(self.items)
        depth, kinds = _deeper(depth), set(map(type, items))
        if kinds <= _BARE or (kinds == {int} and min(items) > -_BIG and max(items) < _BIG):
            return items
        return [self.pack(item, depth) for item in items]

    def table(self, rows: list[Any], depth: int) -> object:
        """A long list of floats as bytes, and one of tuples or dicts as flat lists: many times quicker to pass."""
        if len(rows) < 16 or type(rows[0]) not in (float, tuple, dict) or len(set(map(type, rows))) > 1:
            return None
        if type(rows[0]) is float:
            self.items += len(rows)
            _check_count(self.items)
            return {"floats": b2a_base64(struct.pack(f"<{len(rows)}d", *rows), newline=False).decode()}
        sizes = list(map(len, rows))
        _check_count(self.items + sum(sizes))
        if type(rows[0]) is dict:
            flat = (sizes, chain.from_iterable(rows), chain.from_iterable(map(dict.values, rows)))
            return {"dicts": self.each(map(list, flat), depth)}
        if len(set(sizes)) == 1 and sizes[0]:
            return {"columns": self.each(map(list, zip(*rows, strict=True)), depth)}
        return None

    def pack(self, value: Any, depth: int) -> object:
        kind = type(value)
        if kind in _BARE:
            return value
        if kind is int:
            return value if -_BIG < value < _BIG else {"int": hex(value)}
        if kind is list:
            return self.table(value, depth) or self.each(value, depth)
        if kind is dict:
            return {"dict": [self.each(value, depth), self.each(value.values(), depth)]}
        if kind in (tuple, set, frozenset):
            return {kind.__name__: self.each(value, depth)}
        if kind in (bytes, bytearray):
            return {kind.__name__: b2a_base64(value, newline=False).decode()}
        if tagged := _parts(value):
            return {tagged[0]: self.each(tagged[1], depth)}
        if self.refer:
            return {"ref": self.pack(self.refer(value), _deeper(depth))}
        return self.pack(as_plain(value), depth)


def _parts(value: Any) -> tuple[str, list[object]] | None:
    """The tag and fields of the rarer types. They are told by name, so that none has to be imported."""
    kind = type(value)
    if kind is Handle:
        return "handle", [value.kind, value.text]
    match kind.__module__, kind.__name__:
        case "builtins", "complex":
            return "complex", [value.real, value.imag]
        case "builtins", "range" | "slice":
            return kind.__name__, [value.start, value.stop, value.step]
        case "decimal", "Decimal":
            return "decimal", [str(value)]
        case "fractions", "Fraction":
            return "fraction", [value.numerator, value.denominator]
        case "datetime", "date" | "time" | "datetime":
            zone = getattr(getattr(value, "tzinfo", None), "key", None)
            return kind.__name__, [value.isoformat(), getattr(value, "fold", 0), zone]
        case "datetime", "timedelta":
            return "timedelta", [value.days, value.seconds, value.microseconds]
        case "numpy", name if hasattr(value, "dtype") and hasattr(value, "tobytes"):
            if value.dtype.kind == "O":
                return "array", ["O", value.shape, value.ravel().tolist()]
            if value.dtype.kind in _ARRAY_KINDS and value.dtype.itemsize:
                shape = value.shape if name in ("ndarray", "matrix", "memmap") else None
                return "array", [value.dtype.str, shape, value.tobytes()]
    return None


def _unpack(node: Any, depth: int, resolve: Callable[[Any], object] | None) -> Any:
    if type(node) is list:
        depth = _deeper(depth)
        if set(map(type, node)) <= _SCALARS:
            return node
        return [_unpack(item, depth, resolve) for item in node]
    if type(node) is not dict:
        return node
    ((tag, body),) = node.items()
    if tag == "int":
        return int(body, 16)
    if tag in ("bytes", "bytearray"):
        return a2b_base64(body) if tag == "bytes" else bytearray(a2b_base64(body))
    if tag == "floats":
        return list(struct.unpack(f"<{len(data := a2b_base64(body)) // 8}d", data))
    if tag == "ref" and resolve:
        return resolve(_unpack(body, _deeper(depth), resolve))
    if tag == "dict":
        keys, values = (_unpack(_list(part), depth, resolve) for part in body)
        return dict(zip(_spread(keys), values, strict=True))
    items = _unpack(_list(body), depth, resolve)
    if tag in _SEQUENCES:
        return _SEQUENCES[tag](items if tag == "tuple" else _spread(items))
    if tag == "columns":
        return list(zip(*map(_list, items), strict=True))
    if tag == "dicts":
        sizes, keys, values = map(_list, items)
        if min(sizes) < 0 or sum(sizes) != len(keys):
            raise TypeError
        spans = pairwise(accumulate(sizes, initial=0))
        return [dict(zip(_spread(keys[start:end]), values[start:end], strict=True)) for start, end in spans]
    return _build(tag, items)


def _list(node: object) -> list[Any]:
    if type(node) is not list:
        raise TypeError
    return node


def _spread(keys: list[object]) -> list[object]:
    """Refuse keys chosen to share a hash, which would take quadratic time to store."""
    if len(keys) > 256 and max(Counter(map(hash, keys)).values()) > 256:
        raise BadValue("too many of its keys share one hash")
    return keys


def _build(tag: str, fields: list[Any]) -> object:
    match tag, fields:
        case "handle", [str(kind), str(text)]:
            return Handle(kind, text)
        case "complex", [float(real), float(imaginary)]:
            return complex(real, imaginary)
        case "range", [int(start), int(stop), int(step)]:
            return range(start, stop, step)
        case "slice", [start, stop, step]:
            return slice(start, stop, step)
        case "decimal", [str(text)]:
            import decimal

            return decimal.Decimal(text)
        case "fraction", [int(top), int(bottom)]:
            import fractions

            if min(top.bit_length(), bottom.bit_length()) > 50_000:  # reducing takes quadratic time
                raise BadValue("a fraction in it has more than 15,000 digits")
            return fractions.Fraction(top, bottom)
        case "timedelta", [int(days), int(seconds), int(microseconds)]:
            import datetime

            return datetime.timedelta(days, seconds, microseconds)
        case "date" | "time" | "datetime", [str(text), int(fold), zone]:
            import datetime

            moment = getattr(datetime, tag).fromisoformat(text)
            if zone:
                import zoneinfo

                moment = moment.replace(tzinfo=zoneinfo.ZoneInfo(zone))
            return moment.replace(fold=1) if fold else moment
        case "array", [str(code), tuple() | None as shape, body]:
            return _array(code, shape, body)
    raise TypeError


def _array(code: str, shape: tuple[int, ...] | None, body: Any) -> object:
    import numpy

    if code == "O":
        flat = numpy.fromiter(_list(body), dtype=object)
    elif len(code) < 20 and "," not in code and numpy.dtype(code).kind in _ARRAY_KINDS:
        flat = numpy.frombuffer(body, code).copy()
        if flat.dtype.kind == "U" and flat.size and flat.view(code[0] + "u4").max() > 0x10FFFF:
            raise TypeError
    else:
        raise TypeError
    if shape is None:
        return flat[0]
    array = flat.reshape(shape)
    _check_count(math.prod(size or 1 for size in array.shape) // (4 if array.size else 1))
    return array
