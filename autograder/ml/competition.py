"""`competition`: an entry's prediction file, scored on metrics and ranked."""

import contextlib
import statistics
from collections import Counter
from typing import Annotated, Any, Literal

from msgspec import Meta

from ..checks.base import DataName
from ..checks.context import Context, Materials
from ..checks.data import Dataset, public_positions
from ..checks.verdict import Measure, Rank, Verdict
from ..errors import GraderError
from ..languages.student import Student
from .entry import FunctionName, enter
from .intervals import bootstrap
from .predictions import BadPredictions, ReadAs, read_predictions
from .scored import Scored


class Competition(Scored, kw_only=True):
    """Calls `run(Xtrain_file, Ytrain_file, test_data_file, pred_file)`, and scores the file that it writes."""

    key = "competition"
    scoring_fields = (*Scored.scoring_fields, "read_as", "out_of")

    data: DataName
    part: Annotated[Literal["public", "private", "all"], Meta(description="Which of the test rows to use")] = "all"
    function: FunctionName = "run"
    read_as: ReadAs = {}
    out_of: Annotated[float, Meta(gt=0, description="A perfect `Score` on the leaderboard")] = 1

    def prepare(self, context: Context) -> None:
        self.rows(context)

    def rows(self, context: Context) -> Dataset:
        """The training rows, and this test's part of the test rows."""
        return context.materials.once(("part", self.data, self.part), lambda: self._split(context.materials))

    def _split(self, materials: Materials) -> Dataset:
        spec, (train, test) = materials.datasets[self.data], materials.dataset(self.data)
        if not (spec.generator or spec.test or spec.hold_out):
            raise GraderError(f"the data set {self.data} needs `test` or `hold_out`, or entries are given the answers")
        size = len(test.labels)
        order = materials.draw(f"parts of {self.data}", lambda rng: rng.sample(range(size), size))
        if self.part != "all":
            if size < 2:
                raise GraderError(f"the data set {self.data} needs more than one test row to have two parts")
            public = public_positions(order, test.labels, spec.public)
            order = [at for at in order if (at in public) == (self.part == "public")]
        return Dataset(train, test.take(order))

    def run(self, student: Student, context: Context) -> bytes:
        return enter(student, self.function, *self.rows(context))

    def score(self, observed: bytes, reference: Any, context: Context) -> Verdict:
        """`observed` is the prediction file."""
        train, test = self.rows(context)
        numbers = any(context.materials.metrics[name].takes == "numbers" for name in self.metrics)
        labels = dict.fromkeys(train.labels)
        try:
            predicted = read_predictions(observed, len(test.labels), None if numbers else labels, self.read_as)
        except BadPredictions as bad:
            return bad.verdict
        known = train.labels if numbers else [*labels, *context.materials.dataset(self.data).test.labels]
        verdict = self.rate(test.labels, predicted, known, context)
        guess = statistics.fmean(train.labels) if numbers else Counter(train.labels).most_common(1)[0][0]
        for measure in verdict.measures:
            metric = context.materials.metrics[measure.name]
            sides = self.sides(metric, test.labels, predicted)
            measure.interval = metric.interval(*sides) if metric.interval else bootstrap(metric.compute, *sides)
            with contextlib.suppress(ArithmeticError, ValueError):  # some metrics have no value for a constant
                measure.baseline = float(self.measure(metric, test.labels, [guess] * len(predicted)))
        verdict.ranks = self._overall(verdict.measures) + [
            Rank(m.title, m.value, "desc" if m.higher_is_better else "asc", m.interval) for m in verdict.measures
        ]
        return verdict

    def _overall(self, measures: list[Measure]) -> list[Rank]:
        """The weighted mean of the metrics. Its interval, the mean of theirs, errs on the wide side."""
        weights = [(float(self.metrics[m.name].weight), m) for m in measures if self.metrics[m.name].weight]
        if (len(weights) < 2 and self.out_of == 1) or not weights or not all(m.higher_is_better for _, m in weights):
            return []
        scale = self.out_of / sum(weight for weight, _ in weights)
        ends = [[w * scale * end for end in (m.value, *(m.interval or (m.value, m.value)))] for w, m in weights]
        value, low, high = (round(sum(column), 12) for column in zip(*ends, strict=True))
        return [Rank("Score", value, "desc", (low, high))]
