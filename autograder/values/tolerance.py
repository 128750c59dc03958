"""How far two numbers may differ."""

from typing import NamedTuple

# Relative and absolute, by the type that the numbers were computed in.
DEFAULTS = {"float64": (1e-9, 1e-9), "float32": (1e-4, 1e-5), "float16": (1e-2, 1e-3)}


class Tolerance(NamedTuple):
    relative: float | None = None  # by default, what suits the type
    absolute: float | None = None
    from_tensors: bool = False  # whether any float may have been worked out from what PyTorch's `.item()` gave

    def bounds(self, precision: str) -> tuple[float, float]:
        relative, absolute = DEFAULTS[precision]
        return (
            relative if self.relative is None else self.relative,
            absolute if self.absolute is None else self.absolute,
        )

    def fixed(self, precision: str) -> "Tolerance":
        """For numbers that were taken out of an array, and no longer show their type."""
        return self if precision == "float64" else Tolerance(*self.bounds(precision))

    def precision(self, expected: object, actual: object) -> str:
        """That of the expected value. An answer in a coarser type is allowed for, but only as far as float32."""
        own = _precision_of(expected)
        if own != "float64":
            return own
        if _precision_of(actual) != "float64" or (self.from_tensors and any(map(_is_bare, (expected, actual)))):
            return "float32"
        return "float64"


def _precision_of(value: object) -> str:
    name = getattr(value, "precision", None) or getattr(getattr(value, "dtype", None), "name", "")
    return {"float32": "float32", "complex64": "float32", "float16": "float16"}.get(str(name), "float64")


def _is_bare(value: object) -> bool:
    """Whether it does not show how precisely it was worked out."""
    return isinstance(value, float) or type(value).__name__ == "ndarray"
