"""Frames, tensors and the other library objects that cross by value, each as one run of bytes."""

import sys
from typing import Any

from ....values import codec, records, table
from ....values.base import BadValue, package_of
from ....values.standard import OPAQUE
from .folder import LARGEST

_PACKAGES = ("pandas", "scipy", "torch")
_LOSSY = tuple(b'{"%s":' % entry.name.encode() for entry in (OPAQUE, *records.RECORDS))


def is_whole(kind: type) -> bool:
    return package_of(kind) in _PACKAGES and table.type_of(kind) is not None


def is_tensor(value: object) -> bool:
    return package_of(type(value)) == "torch"


def is_frame(value: object) -> bool:
    return package_of(type(value)) == "pandas" and type(value).__name__ in ("DataFrame", "Series")


def dumps(value: Any) -> bytes:
    """Nothing, if it is too large or some part of it would not arrive as it is."""
    grad = value.grad if is_tensor(value) and value.is_leaf else None
    try:
        data = codec.dumps([value, grad, type(value).__name__ == "Parameter"], raw=True)
    except BadValue:
        return b""
    head = data.partition(b"\n")[0]
    return b"" if len(data) > LARGEST or any(tag in head for tag in _LOSSY) else data


def loads(data: bytes) -> Any:
    value, grad, is_parameter = codec.loads(data, build=True)
    if not is_whole(type(value)):
        raise TypeError
    if is_tensor(value):
        if is_parameter:
            value = sys.modules["torch"].nn.Parameter(value, value.requires_grad)
        value.grad = grad
    return value


def fill(value: Any, data: bytes) -> None:
    """Change a tensor or a frame in place, as the other side has changed its own."""
    if not data:
        return
    new = loads(data)
    if is_frame(value) and type(new) is type(value):
        type(value).__init__(value, new)
        return
    if (new.shape, new.dtype) == (value.shape, value.dtype) and value.is_contiguous():
        value.data.copy_(new.data)  # its views change too
    else:
        value.data = new.data
    if value.is_leaf:
        value.requires_grad_(new.requires_grad)
        value.grad = new.grad
