"""The reference solution's learning curve, for staff to hold a student's report against."""

from typing import Annotated, Any, ClassVar

from msgspec import Meta, Struct
from msgspec.structs import replace

from ..checks.base import DataName
from ..checks.context import Context
from ..checks.data import Dataset
from ..checks.rubric import Rubric
from ..checks.verdict import Chart, Verdict
from ..errors import GraderError
from ..formats.text import count, number
from ..languages.student import Student
from .entry import FunctionName, enter
from .metrics import accuracy
from .predictions import BadPredictions, read_predictions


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
            scores = [float(accuracy(truth, read_predictions(file, len(truth), labels, {}))) for file in files]
        except BadPredictions as bad:
            raise GraderError(f"The reference solution fails in its learning curve: {bad.verdict.message}") from None
        return Chart(
            title="The reference solution's learning curve",
            x_label="Percent of the remaining training data",
            y_label="Accuracy",
            points=list(zip(self.percents, scores, strict=True)),
            note=f"Tested on the last {number(100 * self.hold_out)}% of the training data: {count(len(truth), 'row')}.",
        )


class RubricWithCurve(Rubric, kw_only=True):
    """What staff look for. Until they give a mark, the item has no score."""

    learning_curve: Annotated[LearningCurve | None, Meta(description="A plot to show staff")] = None

    @property
    def runs_reference(self) -> bool:  # type: ignore[override]
        return self.learning_curve is not None

    def prepare(self, context: Context) -> None:
        if self.learning_curve:
            context.materials.dataset(self.learning_curve.data)

    def run(self, student: Student, context: Context) -> list[bytes] | None:
        return self.learning_curve.run(student, context) if self.learning_curve else None

    def score(self, observed: Any, reference: Any, context: Context) -> Verdict:
        verdict, curve = super().score(observed, reference, context), self.learning_curve
        if not curve or not reference:
            return verdict
        chart = context.materials.once(("curve", context.test), lambda: curve.chart(reference, context))
        return replace(verdict, charts=[chart])
