"""`predicts`: an entry on rows whose answers are certain. It is also the base of a competition's own rules."""

from typing import Any

from msgspec.structs import replace

from ..checks.base import Check, DataName
from ..checks.context import Context
from ..checks.data import Dataset
from ..checks.verdict import Verdict
from ..formats.text import count
from ..languages.student import Student
from ..values.text import cut
from .entry import FunctionName, enter
from .predictions import BadPredictions, ReadAs, read_predictions


class Probe(Check, kw_only=True):
    """Runs an entry on a data set, and passes if it predicts the label of every test row."""

    key = "predicts"
    shorthand = "data"
    scoring_fields = ("read_as",)

    data: DataName
    function: FunctionName = "run"
    read_as: ReadAs = {}

    def prepare(self, context: Context) -> None:
        context.materials.dataset(self.data)

    def run(self, student: Student, context: Context) -> bytes:
        return enter(student, self.function, *context.materials.dataset(self.data))

    def score(self, observed: bytes, reference: Any, context: Context) -> Verdict:
        rows = context.materials.dataset(self.data)
        try:
            predicted = read_predictions(observed, len(rows.test.labels), set(rows.train.labels), self.read_as)
        except BadPredictions as bad:
            return bad.verdict
        return self.examine(predicted, rows, context)

    def examine(self, predicted: list[Any], rows: Dataset, context: Context) -> Verdict:
        """Override this to judge by a rule of your own. `predicted` has one known label for each test row."""
        truth = rows.test.labels
        wrong = {at: str(said) for at, said in enumerate(predicted) if said != truth[at]}
        if not wrong:
            return Verdict("passed")
        first = min(wrong)
        return Verdict(
            "wrong",
            f"Wrong label for {len(wrong)} of {count(len(truth), 'test row')}.",
            given=f"Test row {first + 1}: {cut(rows.test.take([first]).features_csv().decode().strip(), 300)}",
            expected=str(truth[first]),
            actual=wrong[first],
            wrong=wrong,
        )

    @staticmethod
    def breach(behaviour: str, message: str, example: Verdict | None = None) -> Verdict:
        """A broken rule. It is matched with the known mistakes by what the entry was found to do.

        The wrong predictions themselves would match only those of an entry with the same settings.
        """
        return replace(example or Verdict("wrong"), message=message, wrong=dict.fromkeys(range(3), behaviour))
