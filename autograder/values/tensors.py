"""PyTorch's tensors. They are compared as arrays, whatever their `grad_fn`."""

from importlib import import_module
from typing import Any

from .arrays import is_array
from .base import Content, ValueType, require
from .text import show


class Tensor(Content):
    kind = "tensor"
    is_plain = True

    def __init__(self, array: Any, type_name: str, tracked: bool) -> None:
        require(str, type_name)
        if not is_array(array) or array.dtype.kind not in "biufc":
            raise TypeError
        self.array, self.type_name, self.tracked = array, type_name, tracked
        self.precision = "float16" if type_name == "bfloat16" else array.dtype.name

    def __repr__(self) -> str:
        return show(self.array).replace("array", "tensor", 1).replace("\n ", "\n  ")

    def plain(self) -> object:
        return self.array

    def inner(self) -> list[object]:
        return [self.array]

    def with_inner(self, values: list[Any]) -> Content:
        return Tensor(values[0], self.type_name, self.tracked)


def _parts(tensor: Any) -> list[object]:
    if isinstance(tensor, Tensor):
        return [tensor.array, tensor.type_name, tensor.tracked]
    type_name = str(tensor.dtype).removeprefix("torch.")
    try:
        dense = tensor.detach().to_dense()
        array = (dense.float() if type_name == "bfloat16" else dense).numpy(force=True)
    except RuntimeError:  # it has no numbers, as on the meta device
        raise TypeError from None
    return [array, type_name, tensor.requires_grad]


def _build(array: Any, type_name: str, tracked: bool) -> object:
    torch = import_module("torch")
    dtype = getattr(torch, type_name)
    require(torch.dtype, dtype)
    return torch.from_numpy(array).to(dtype).requires_grad_(tracked)


TENSOR = ValueType("tensor", ("torch.Tensor", "autograder.Tensor"), _parts, _build, Tensor)
