"""The data that students get. None of it is held out in grading."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from ...assignment.assignment import Assignment, load
from ...assignment.uses import is_held_out, uses
from ...checks.data import Rows, Source
from ...formats.files import Files
from ...formats.sheets import csv_bytes
from ...ml.competition import Competition
from ...ml.scored import Scored

PRACTICE_SHARE = 0.25  # of the training rows, scored at home where the real test rows cannot be drawn afresh
_OVERLAP = 0.02  # more shared rows than this between two seeds are no coincidence


class PublicData:
    """`assignment` is loaded with the public seed. `graded` gives it with the course's, which few need."""

    def __init__(self, assignment: Assignment, graded: Callable[[], Assignment]) -> None:
        self.assignment, self.graded, self.specs = assignment, graded, assignment.materials.datasets

    def training(self, name: str) -> Rows:
        return (self.graded() if self._is_split(name) else self.assignment).materials.dataset(name).train

    def for_students(self) -> Files:
        """What models are trained on. A data set that only hidden tests use stays back, unless there is no other."""
        tests = [item.test for item in self.assignment.items.values() if isinstance(item.test.check, Scored)]
        checks = [test.check for test in [test for test in tests if test.visibility == "visible"] or tests]
        names = list(dict.fromkeys(name for check in checks for name in uses(check, "datasets")))
        if len(names) == 1 and isinstance(checks[0], Competition):  # as an entry is given them
            rows = self.training(names[0])
            return {"Xtrain.csv": rows.features_csv(), "Ytrain.csv": rows.labels_csv()}
        return {place: data for name in names for place, data in self._training_files(name).items()}

    def at_home(self, name: str) -> tuple[dict[str, Any], Files]:
        """The keys that change in the data set's entry, where None takes one out, and the files that it then names."""
        spec, changes = self.specs[name], dict[str, Any]()
        train = self._training_files(name) if _in_files(spec.train) or self._is_split(name) else {}
        test = {} if is_held_out(self.assignment, name) else self._copy(spec.test, f"{name}/test")
        for part, files in (("train", train), ("test", test)):
            if files:
                changes[part] = dict(zip(["features", "labels"] if len(files) > 1 else ["file"], files, strict=True))
        if (_in_files(spec.test) and not test) or self._is_pooled(name):
            changes |= {"generator": None, "options": {}, "test": None, "hold_out": PRACTICE_SHARE}
        return changes, train | test

    def _is_pooled(self, name: str) -> bool:
        """Whether a generator deals from fixed rows, so that practice data would hold the real test rows."""
        if not any(uses(self.specs[name], "generators")) or not is_held_out(self.assignment, name):
            return False
        train, test = self.assignment.materials.dataset(name)
        other = load(self.assignment.folder, self.assignment.seed + 1).materials.dataset(name).test
        drawn = [test] if _in_files(self.specs[name].train) else [train, test]
        practice = {row for rows in drawn for row in zip(rows.lines, rows.labels, strict=True)}
        shared = sum(row in practice for row in zip(other.lines, other.labels, strict=True))
        return shared > _OVERLAP * len(other.lines)

    def _is_split(self, name: str) -> bool:
        """Whether one source has both kinds of row, so that only the course seed can tell which are for training."""
        spec = self.specs[name]
        return bool(spec.hold_out) if _in_files(spec.train) else self._is_pooled(name)

    def _training_files(self, name: str) -> Files:
        """As the course saved them where that is safe, and otherwise as plain CSV with the label last."""
        if not self._is_split(name) and (copied := self._copy(self.specs[name].train, name)):
            return copied
        rows = self.training(name)
        pairs = zip(rows.features_csv().splitlines(), rows.labels_csv().splitlines(), strict=True)
        header = csv_bytes([rows.columns]) if rows.columns else b""
        return {f"data/{name}_train.csv": header + b"".join(b"%s,%s\n" % pair for pair in pairs)}

    def _copy(self, source: Source | None, folder: str) -> Files:
        return {
            path if is_inside(path) else f"data/{folder}/{Path(path).name}": self.assignment.layout.read_named(
                path, path
            )[path]
            for path in uses(source, "files")
        }


def _in_files(source: Source | None) -> bool:
    return bool(source and not source.generator)


def is_inside(path: str) -> bool:
    return not Path(path).anchor and ".." not in Path(path).parts
