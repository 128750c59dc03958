"""Gives a test's code all of some rows at once, as `X`, and their labels as `y`."""

from importlib import import_module
from typing import Any

from ...languages.python.inside.interpreter import scope


def give(form: str, features: list[Any], labels: list[Any] | None, columns: list[str]) -> None:
    scope["X"], scope["y"] = features, labels
    if form == "pandas":
        pandas = import_module("pandas")
        scope["X"] = pandas.DataFrame(features, columns=columns[:-1])
        scope["y"] = labels and pandas.Series(labels, name=columns[-1])
    elif form == "numpy":
        numpy = import_module("numpy")
        has_text = isinstance(features[0], tuple) and any(isinstance(cell, str) for cell in features[0])
        scope["X"] = numpy.array(features, dtype=object if has_text else None)
        scope["y"] = labels and numpy.array(labels)
