"""The reference solution's learning curve, for staff to hold a student's report against."""

from typing import Annotated, ClassVar

from msgspec import Meta, Struct

from ..errors import GraderError
from ..formats.text import count, number
from ..sandbox.student import Student
from .base import DataName
from .context import Context
from .data import Dataset
from .entry import FunctionName, enter
from .metrics import accuracy
from .predictions import BadPredictions, read_predictions
from .verdict import Chart


class LearningCurve(Struct, kw_only=True, forbid_unknown_fields=True):
    """Trains the reference entry on shares of the first training rows, and tests it on the last ones."""

    shorthand: ClassVar[str] = "data"

    data: DataName
    percents: Annotated[list[Annotated[float, Meta(gt=0, le=100)]], Meta(min_length=1)] = []
    hold_out: Annotated[float, Meta(gt=0, lt=1, description="The share of the training rows to test on")] = 0.1
    function: FunctionName = "run"

    def __post_init__(self) -> None:
        self.percents = self.percents or [1, 2, 5, 10, 20, 100]

    def splits(self, context: Context) -> list[Dataset]:
        rows = context.materials.dataset(self.data).train
        size = len(rows.labels)
        first = size - max(1, round(size * self.hold_out))
        test = rows.take(range(first, size))
        return [Dataset(rows.take(range(max(1, int(first * share / 100)))), test) for share in self.percents]

    def run(self, reference: Student, context: Context) -> list[bytes]:
        files = []
        for split in self.splits(context):
            files.append(enter(reference, self.function, *split))
            reference.stop()
        return files

    def chart(self, files: list[bytes], context: Context) -> Chart:
        truth = self.splits(context)[0].test.labels
        labels = set(context.materials.dataset(self.data).train.labels)
        try:
            scores = [float(accuracy(truth, read_predictions(file, truth, labels, {}))) for file in files]
        except BadPredictions as bad:
            raise GraderError(f"The reference solution fails in its learning curve: {bad.verdict.message}") from None
        return Chart(
            title="The reference solution's learning curve",
            x_label="Percent of the remaining training data",
            y_label="Accuracy",
            points=list(zip(self.percents, scores, strict=True)),
            note=f"Tested on the last {number(100 * self.hold_out)}% of the training data: {count(len(truth), 'row')}.",
        )
