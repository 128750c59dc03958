"""The data that students get. None of it is held out in grading."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from ...checks.data import Rows
from ...formats.files import Files
from ...spec.assignment import Assignment, load
from ...spec.uses import uses

PRACTICE_SHARE = 0.25  # of the training rows, scored at home where the real test rows are in a file
_OVERLAP = 0.02  # more shared rows than this between two seeds are no coincidence


class PublicData:
    """`assignment` is loaded with the public seed. `graded` gives it with the course's, which few need."""

    def __init__(self, assignment: Assignment, graded: Callable[[], Assignment]) -> None:
        self.assignment, self.graded, self.specs = assignment, graded, assignment.materials.datasets

    def _from_files(self, name: str) -> list[str]:
        return list(uses(self.specs[name].train, "files"))

    def is_pooled(self, name: str) -> bool:
        """Whether a generator deals from fixed rows, so that practice data would hold the real test rows."""
        if not any(uses(self.specs[name], "generators")):
            return False
        train, test = self.assignment.materials.dataset(name)
        other = load(self.assignment.folder, self.assignment.seed + 1).materials.dataset(name).test
        drawn = [test] if self._from_files(name) else [train, test]
        practice = {row for rows in drawn for row in zip(rows.lines, rows.labels, strict=True)}
        shared = sum(row in practice for row in zip(other.lines, other.labels, strict=True))
        return shared > _OVERLAP * len(other.lines)

    def is_split(self, name: str) -> bool:
        """Whether one source has both kinds of row, so that only the course seed can tell which are for training."""
        return bool(self.specs[name].hold_out) if self._from_files(name) else self.is_pooled(name)

    def training(self, name: str) -> Rows:
        return (self.graded() if self.is_split(name) else self.assignment).materials.dataset(name).train

    def names(self) -> list[str]:
        """The data sets to hand out. One that only hidden tests use stays back, unless students would have none."""
        tests = [item.test for item in self.assignment.items.values() if item.test.visibility == "visible"]
        visible = {name for test in tests for name in uses(test.check, "datasets")}
        return [name for name in self.specs if name in visible or not visible or self.assignment.spec.data_module]

    def files(self, name: str) -> Files:
        """The training rows: as the course saved them where that is safe, and otherwise as plain CSV."""
        sources = self._from_files(name)
        places = [path if is_inside(path) else f"data/{name}/{Path(path).name}" for path in sources]
        if sources and not self.is_split(name):
            return {place: self.assignment.read(path, "")[""] for path, place in zip(sources, places, strict=True)}
        rows = self.training(name)
        features, labels = rows.features_csv(), rows.labels_csv()
        if len(sources) == 1:
            pairs = zip(features.splitlines(), labels.splitlines(), strict=True)
            return {f"data/{name}_train.csv": b"".join(b"%s,%s\n" % pair for pair in pairs)}
        return {f"data/{name}_features.csv": features, f"data/{name}_labels.csv": labels}

    def at_home(self, name: str) -> tuple[dict[str, Any], Files]:
        """The keys that change in the data set's entry, where None takes one out, and the files that it then names."""
        spec, changes = self.specs[name], dict[str, Any]()
        files = self.files(name) if self._from_files(name) or self.is_split(name) else {}
        if files:
            changes["train"] = dict(zip(["features", "labels"] if len(files) > 1 else ["file"], files, strict=True))
        if (spec.test and not spec.test.generator) or self.is_pooled(name):
            changes |= {"generator": None, "options": {}, "test": None, "hold_out": PRACTICE_SHARE}
        return changes, files


def is_inside(path: str) -> bool:
    return not Path(path).anchor and ".." not in Path(path).parts
