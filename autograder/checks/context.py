"""What a check may draw on: the assignment's files, data sets, generators and metrics."""

from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from pathlib import Path
from random import Random
from typing import Any, NamedTuple, Protocol, TypeVar

from ..errors import GraderError
from ..formats.files import Files, digest
from ..values import codec
from ..values.compare import Comparison
from .data import Dataset, DataSpec, load_dataset
from .metric import Metric
from .verdict import Visibility

T = TypeVar("T")
Generator = Callable[..., Any]  # called with a random.Random and the options from the spec

FROZEN = "frozen"  # the folder in which an exported assignment keeps what was generated


class Materials:
    """One assignment's data under one seed. Each piece is made once, when it is first asked for."""

    def __init__(
        self,
        folder: Path,
        seed: int,
        datasets: Mapping[str, DataSpec],
        generators: Mapping[str, Generator],
        metrics: Mapping[str, Metric],
    ) -> None:
        self.folder, self.seed, self.metrics = folder, seed, metrics
        self.datasets, self.generators = datasets, generators
        self.generated: dict[str, Any] = {}  # by its file name under FROZEN
        self._kept: dict[object, Any] = {}

    def path(self, name: str) -> Path:
        if not (path := self.folder / name).exists():
            raise GraderError(f"{self.folder.name}/spec.yaml names {name}, which does not exist")
        return path

    def random(self, purpose: str) -> Random:
        """A stream of its own for each purpose. One stream's values say nothing of the seed or another's."""
        return Random(int(digest([str(self.seed), self.folder.name, purpose]), 16))

    def once(self, key: object, make: Callable[[], T]) -> T:
        """Work that is the same for every submission."""
        if key not in self._kept:
            self._kept[key] = make()
        kept: T = self._kept[key]
        return kept

    def draw(self, purpose: str, make: Callable[[Random], Any]) -> Any:
        """Plain values drawn from the seed, or their frozen copy in an exported assignment."""
        name = f"data-{digest([purpose])[:24]}.json"
        if name not in self.generated:
            if (frozen := self.folder / FROZEN / name).exists():
                made = codec.loads(frozen.read_bytes())
            else:
                made = make(self.random(purpose))
            self.generated[name] = list(made) if isinstance(made, Iterator) else made
        return self.generated[name]

    def generate(self, generator: str, purpose: str, options: Mapping[str, Any]) -> Any:
        return self.draw(f"{generator} for {purpose}", lambda rng: self.generators[generator](rng, **options))

    def dataset(self, name: str) -> Dataset:
        return self.once(("dataset", name), lambda: load_dataset(name, self.datasets[name], self))


class CourseFiles(Protocol):
    """The assignment's files that a check may need whole."""

    @property
    def reference(self) -> Files: ...

    @property
    def provided(self) -> Files: ...

    def provided_for(self, test: str) -> Files:
        """Those, and the test's own."""

    def around(self, name: str) -> tuple[Files, str]:
        """The files among which one that the spec names lies, less any solution; and its name among them."""


class Context(NamedTuple):
    """The assignment's materials, and the test that a check is part of."""

    materials: Materials
    test: str  # `question id/test name`
    visibility: Visibility
    tolerance: float  # the relative one
    points: Fraction
    files: CourseFiles
    comparison: Comparison  # with the test's tolerances, and lenient about types
    strict_types: bool
    ignore_printing: bool
