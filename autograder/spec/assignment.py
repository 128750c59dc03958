"""An assignment: its folder, loaded."""

import contextlib
import copy
import functools
import json
from collections.abc import Callable
from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from ..checks.context import FROZEN, Context, Materials
from ..checks.data import DataSpec, Rows
from ..errors import GraderError, UsageError
from ..formats.files import Files, read_folder
from ..formats.typed_yaml import Reader, compose
from . import host
from .model import Question, Spec, Test
from .variants import Variant, load_variants

_DATA_MODULE = '''"""The training data: each name is a list of (x, y) pairs."""

__all__ = {names!r}


def __getattr__(name):
    import json

    if name not in __all__:
        raise AttributeError(f"module {{__name__!r}} has no attribute {{name!r}}")
    globals()[name] = [(tuple(x) if isinstance(x, list) else x, y) for x, y in json.loads(_ROWS[name])]
    return globals()[name]


def __dir__():
    return __all__


_ROWS = {rows!r}
'''


class Item(NamedTuple):
    """A test in its place."""

    key: str  # `question id/test name`
    number: str
    question: Question
    test: Test
    context: Context


class Assignment:
    """Raises UsageError for a mistake in the spec, and GraderError for a broken plugin."""

    def __init__(self, folder: Path, seed: int) -> None:
        self.folder, self.name, self.seed = folder, folder.name, seed
        self.registry = plugins = host.registry(folder)
        generators = plugins.generators | plugins.datasets
        datasets = {name: DataSpec(generator=name) for name in plugins.datasets}
        if (names := folder / FROZEN / "names.json").exists():  # an export may have left the plugin behind
            frozen = json.loads(names.read_bytes())
            generators = dict.fromkeys(frozen["generators"], _not_frozen) | generators
            datasets |= {name: DataSpec(generator=name) for name in frozen["datasets"]}
        choices: dict[str, dict[str, Any]] = {
            "checks": plugins.checks,
            "metrics": plugins.metrics,
            "generators": generators,
        }
        reader = Reader(folder / "spec.yaml", {**choices, "datasets": datasets})
        try:
            self.spec = reader.load(Spec)
        except UsageError as error:
            if broken := host.installed().broken:  # what the spec names may be theirs
                raise GraderError("\n".join([*broken, str(error)])) from None
            raise
        self.named_files = sorted(set(reader.files))
        self.materials = Materials(folder, seed, datasets | self.spec.datasets, generators, plugins.metrics)
        self.items: dict[str, Item] = {}
        for major, question in enumerate(self.spec.questions, 1):
            for minor, test in enumerate(question.tests, 1):
                key, points = (
                    f"{question.id}/{test.name}",
                    Fraction(1) if test.points is None else test.points,
                )
                context = Context(self.materials, key, test.visibility, test.tolerance, points)
                self.items[key] = Item(key, f"{major}.{minor}", question, test, context)

    @property
    def points(self) -> Fraction:
        return sum((item.context.points for item in self.items.values()), Fraction())

    def only(self, question: str | None) -> "Assignment":
        """The same assignment with the tests of one question; with None, itself."""
        if question is None:
            return self
        part = copy.copy(self)
        part.items = {key: item for key, item in self.items.items() if item.question.id == question}
        return part

    def modules(self, test: Test) -> list[str]:
        """The student's files whose names a test sees, first the one that it imports."""
        names = dict.fromkeys([test.file or self.spec.files[0], *self.spec.files])
        return [name for name in names if name.endswith(".py")]

    @functools.cached_property
    def reference(self) -> Files:
        return read_folder(self.folder / "reference")

    @functools.cached_property
    def starter(self) -> Files:
        return read_folder(self.folder / "starter")

    @functools.cached_property
    def solutions(self) -> list[Variant]:
        return load_variants(self.folder / "solutions", self.reference, self.spec)

    @functools.cached_property
    def mistakes(self) -> list[Variant]:
        return load_variants(self.folder / "mistakes", self.reference, self.spec)

    @functools.cached_property
    def provided(self) -> Files:
        """What lies beside the student's files in every test, and wins over their copies."""
        return self.provide(lambda name: self.materials.dataset(name).train)

    def provide(self, training: Callable[[str], Rows]) -> Files:
        """`training` gives a data set's rows for the data module."""
        files: Files = {}
        for name in self.spec.provided:
            files |= self.read(name, Path(name).name)
        if self.spec.data_module:
            rows = {name: json.dumps(training(name).pairs, separators=(",", ":")) for name in self.materials.datasets}
            files[f"{self.spec.data_module}.py"] = _DATA_MODULE.format(names=list(rows), rows=rows).encode()
        return files

    def read(self, name: str, target: str) -> Files:
        """A file or folder that the spec names, under the name `target`."""
        if (path := self.materials.path(name)).is_dir():
            return {f"{target}/{inner}".lstrip("/"): data for inner, data in read_folder(path).items()}
        return {target: path.read_bytes()}

    def prepare(self) -> None:
        """Make all the data that the tests need. A fault is left for the test that meets it to report."""
        with contextlib.suppress(Exception, SystemExit):
            self.with_provided({})
        for item in self.items.values():
            with contextlib.suppress(Exception, SystemExit):
                item.test.check.prepare(item.context)

    def with_provided(self, files: Files) -> Files:
        return lay_over(files, self.provided)


def lay_over(files: Files, provided: Files) -> Files:
    """A submission with the provided files, less whatever of its own would stand in their way."""
    if not provided:
        return files
    modules = {name.removesuffix(".py") for name in provided if name.endswith(".py")}
    folders = {str(parent) for name in provided for parent in Path(name).parents}

    def clashes(name: str) -> bool:
        return name in folders or any(str(p) in provided or str(p) in modules for p in Path(name).parents)

    return {name: data for name, data in files.items() if not clashes(name)} | provided


@functools.cache
def load(folder: Path, seed: int) -> Assignment:
    """An assignment, loaded once for each process. Workers that are forked later inherit it."""
    return Assignment(folder, seed)


def submitted_files(folder: Path) -> list[str]:
    """The spec's `files`, read without its plugin or its other keys; none if even that cannot be done."""
    try:
        root = compose(folder / "spec.yaml")
    except UsageError:
        return []
    for key, value in root.value if isinstance(root, yaml.MappingNode) else ():
        if key.value == "files":
            nodes = value.value if isinstance(value, yaml.SequenceNode) else [value]
            return [node.value for node in nodes if isinstance(node, yaml.ScalarNode)]
    return []


def _not_frozen(*arguments: object, **options: object) -> None:
    raise GraderError("this export holds no copy of the generated data that the test needs")
