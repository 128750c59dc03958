"""Data sets for training and scoring: from CSV files, from a generator, or some of each."""

import functools
import math
import random
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, ClassVar, NamedTuple, Protocol

from msgspec import Meta, Struct

from ..errors import GraderError, suggest
from ..formats.tables import cell_value
from ..formats.typed_yaml import FileName
from .data_files import INNER, read_columns, read_lines

GeneratorName = Annotated[str, Meta(extra={"among": "generators"})]


class Source(Struct, kw_only=True, forbid_unknown_fields=True):
    """Where rows come from: a CSV file with the label last, a file each of features and labels, or a generator."""

    shorthand: ClassVar[str] = "file"

    file: FileName | None = None
    features: FileName | None = None
    labels: FileName | None = None
    generator: GeneratorName | None = None
    options: dict[str, Any] = {}

    def __post_init__(self) -> None:
        if [self.file, self.features, self.generator].count(None) != 2 or bool(self.features) != bool(self.labels):
            raise ValueError("give a file, or both features and labels, or a generator")


class DataSpec(Struct, kw_only=True, forbid_unknown_fields=True):
    """A data set. With neither `test` nor `hold_out`, it is scored on its training rows."""

    train: Source | None = None
    test: Source | None = None
    hold_out: Annotated[float, Meta(gt=0, lt=1, description="The share of `train` to test on instead")] | None = None
    public: Annotated[float, Meta(gt=0, lt=1, description="The share of test rows in the public part")] = 0.5
    generator: GeneratorName | None = None
    options: dict[str, Any] = {}
    label: Annotated[str | None, Meta(description="The label's column, by its name; by default the last")] = None
    scalar: Annotated[bool, Meta(description="Give the only feature as a number, not a tuple of one")] = False

    def __post_init__(self) -> None:
        if bool(self.train) == bool(self.generator) or (self.generator and self.test):
            raise ValueError("give either train, or a generator that makes both the training and the test rows")
        if self.hold_out and (self.test or self.generator or self.hold_out >= 1):
            raise ValueError("hold_out is a share below 1, and goes with train alone")


class Rows:
    """Labelled examples. Features stay as lines of CSV until they are needed, since files can be large."""

    def __init__(self, lines: list[str], labels: list[Any], scalar: bool = False, columns: Sequence[str] = ()) -> None:
        self.lines, self.labels, self.scalar = lines, labels, scalar
        self.columns = columns  # the features' names and then the label's, where a header gave them

    @functools.cached_property
    def features(self) -> list[Any]:
        """Tuples in which each column has one type; bare values if the data set is `scalar`."""
        columns = [_column(cells) for cells in zip(*(line.split(",") for line in self.lines), strict=True)]
        return columns[0] if self.scalar else list(zip(*columns, strict=True))

    @property
    def pairs(self) -> list[tuple[Any, Any]]:
        return list(zip(self.features, self.labels, strict=True))

    def take(self, positions: Iterable[int]) -> "Rows":
        chosen = list(positions)
        return Rows([self.lines[at] for at in chosen], [self.labels[at] for at in chosen], self.scalar, self.columns)

    def features_csv(self) -> bytes:
        text = "\n".join(self.lines) + "\n"
        if INNER in text:
            text = re.sub(f"[^,\n]*{INNER}[^,\n]*", lambda cell: f'"{cell[0]}"', text).replace(INNER, ",")
        return text.encode()

    def labels_csv(self) -> bytes:
        return "".join(f"{label}\n" for label in self.labels).encode()


class Dataset(NamedTuple):
    train: Rows
    test: Rows


class Supplier(Protocol):
    def path(self, name: str) -> Path: ...

    def draw(self, purpose: str, make: Callable[[random.Random], Any]) -> Any: ...

    def generate(self, generator: str, purpose: str, options: Mapping[str, Any]) -> Any: ...


def load_dataset(name: str, spec: DataSpec, supplier: Supplier) -> Dataset:
    if spec.generator:
        train, test = map(_from_pairs, supplier.generate(spec.generator, name, spec.options))
    else:
        assert spec.train
        train = test = _rows(spec.train, f"{name}/train", supplier, spec.label)
        if spec.test:
            test = _rows(spec.test, f"{name}/test", supplier, spec.label)
        if spec.hold_out or not (spec.test and spec.test.generator):
            # The order of test rows must not give their labels away, as it does in a sorted file.
            size = len(test.labels)
            order = supplier.draw(f"order of {name}", lambda rng: rng.sample(range(size), size))
            held = order[: math.ceil(size * (spec.hold_out or 1))]
            if spec.hold_out:
                train = train.take(sorted(order[len(held) :]))
            test = test.take(held)
    if not train.lines or not test.lines:
        raise GraderError(f"the data set {name} has no training rows or no test rows")
    widths = [rows.lines[0].count(",") + 1 for rows in (train, test)]
    if widths[0] != widths[1] or (spec.scalar and widths[0] > 1):
        wanted = "it is scalar, so it needs 1" if spec.scalar else f"{widths[1]} in its test rows"
        raise GraderError(f"the data set {name} has {widths[0]} features in its training rows, but {wanted}")
    if train.columns and test.columns and set(train.columns) == set(test.columns) and train.columns != test.columns:
        raise GraderError(f"the data set {name} has its columns in another order in its test rows")
    train.scalar = test.scalar = spec.scalar
    return Dataset(train, test)


def public_positions(order: list[int], labels: list[Any], share: float) -> set[int]:
    """That share of the shuffled positions, and so far as can be the same share of each label's."""
    ranked = sorted(order, key=lambda at: (isinstance(labels[at], str), labels[at]))
    size = min(max(round(len(order) * share), 1), len(order) - 1)
    return {ranked[(2 * at + 1) * len(order) // (2 * size)] for at in range(size)}


def _rows(source: Source, purpose: str, supplier: Supplier, label: str | None) -> Rows:
    if source.generator:
        return _from_pairs(supplier.generate(source.generator, purpose, source.options))
    if source.file:
        return _from_file(supplier.path(source.file), source.file, label)
    assert source.features and source.labels
    columns, lines = read_columns(supplier.path(source.features))
    labels = read_lines(supplier.path(source.labels))
    if labels and "," in labels[-1]:
        raise GraderError(f"{source.labels} has several columns; it needs one label on each line")
    if len(labels) == len(lines) + 1 and labels[0] not in labels[1:]:  # a header above labels that are words
        del labels[0]
    if len(lines) != len(labels):
        sizes = f"{source.features} has {len(lines)} rows, but {source.labels} has {len(labels)}"
        if len(labels) > len(lines) and labels[0] == "0":
            raise GraderError(f"{sizes}. If its first line is the header that pandas writes, remove it")
        raise GraderError(f"{sizes}, not counting empty lines, or words above the first number")
    return Rows(lines, _labels(labels, source.labels), columns=columns and [*columns, label or "label"])


def _from_file(path: Path, name: str, label: str | None) -> Rows:
    columns, lines = read_columns(path, label)
    if label:
        at = _position(label, columns, name)
        columns = [*columns[:at], *columns[at + 1 :], label]
        rows = (line.split(",") for line in lines)
        lines = [",".join([*cells[:at], *cells[at + 1 :], cells[at]]) for cells in rows]
    cells = [line.rpartition(",") for line in lines]
    if cells and not cells[0][1]:
        raise GraderError(f"{name} has one column; it needs the features and the label")
    labels = _labels([last for _, _, last in cells], name)
    return Rows([features for features, _, _ in cells], labels, columns=columns)


def _position(label: str, columns: list[str], file: str) -> int:
    found = [at for at, column in enumerate(columns) if column.casefold() == label.casefold()]
    if len(found) == 1:
        return found[0]
    if not columns:
        raise GraderError(f"{file} has no header that names each column, so there is no finding '{label}' in it")
    raise GraderError(f"{file} has {len(found) or 'no'} columns named '{label}'. {suggest(label, columns)}")


def _from_pairs(pairs: Iterable[tuple[Any, Any]]) -> Rows:
    lines, labels = [], []
    for features, label in pairs:
        cells = features.tolist() if hasattr(features, "tolist") else features
        cells = cells if isinstance(cells, list | tuple) else [cells]
        lines.append(INNER.join(map(str, cells)).translate({ord(","): INNER, ord(INNER): ","}))
        labels.append(label.item() if hasattr(label, "item") else label)
    return Rows(lines, labels)


def _column(cells: Iterable[str]) -> list[Any]:
    for kind in (int, float):
        try:
            return list(map(kind, cells))
        except ValueError:
            continue
    return [cell_value(cell.replace(INNER, ",")) for cell in cells]


def _labels(cells: list[str], file: str) -> list[Any]:
    labels = _column(cells)
    for row, label in enumerate(labels, 1):
        if isinstance(label, float) and not math.isfinite(label):
            raise GraderError(f"{file}: the label of row {row} is {label}")
    whole = all(isinstance(label, float) and label.is_integer() for label in labels)
    return list(map(int, labels)) if whole else labels
