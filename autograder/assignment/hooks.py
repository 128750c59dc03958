"""The hooks. Each one registers things, and the built-in features use them as any plugin does."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

import pluggy

from ..checks.base import Check
from ..checks.context import Generator
from ..checks.metric import Metric
from ..languages.base import Language

hookspec = pluggy.HookspecMarker("autograder")
hookimpl = pluggy.HookimplMarker("autograder")

Reporter = Callable[[Any], str | bytes]  # is given a Report


class Hooks:
    @hookspec
    def autograder_assignments(self) -> Iterable[Path]:
        """Folders that each hold a `spec.yaml`."""
        raise NotImplementedError

    @hookspec
    def autograder_checks(self) -> Iterable[type[Check]]:
        """Kinds of check. A test names one by its `key`."""
        raise NotImplementedError

    @hookspec
    def autograder_languages(self) -> Iterable[type[Language]]:
        """Languages. The ending of a spec's file picks one."""
        raise NotImplementedError

    @hookspec
    def autograder_generators(self) -> Mapping[str, Generator]:
        """Functions of a `random.Random` and the spec's options that give cases, or (x, y) rows."""
        raise NotImplementedError

    @hookspec
    def autograder_datasets(self) -> Mapping[str, Generator]:
        """Functions of a `random.Random` that give two lists of (x, y) rows: to train on, and to test on."""
        raise NotImplementedError

    @hookspec
    def autograder_metrics(self) -> Mapping[str, Metric]:
        """Metrics, by their names in a spec."""
        raise NotImplementedError

    @hookspec
    def autograder_types(self) -> Mapping[str, Callable[[Any], object]]:
        """Functions that turn an object into values that can be compared, by the name of its class."""
        raise NotImplementedError

    @hookspec
    def autograder_reporters(self) -> Mapping[str, Reporter]:
        """Functions that turn a result into a file's contents, by the file's name."""
        raise NotImplementedError
