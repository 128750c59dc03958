"""`model`: train the student's model, and score its predictions on rows that it has not seen."""

import time
from typing import Annotated, Any

from msgspec import Meta
from msgspec.structs import replace

from ..checks.base import DataName, require_python
from ..checks.context import Context
from ..checks.data import Rows
from ..checks.verdict import Observation, Verdict
from ..errors import GraderError
from ..languages.python.names import called, used
from ..languages.python.packages import installed
from ..languages.python.source import split
from ..languages.student import Student
from ..values.compare import rows_of
from .inside import batches, watch
from .scored import Scored

_ROW_BY_ROW = "Training finished. The time went on predicting, which is done with one call for each test row."


class Model(Scored, kw_only=True):
    """`train` is given the list `train` of (x, y) pairs. `predict` is given its result `model`, and one `x`.

    In a `batch`, `train` is also given `X` and `y`, and `predict` is given the `X` of all the test rows.
    """

    key = "model"

    data: DataName
    train: str
    predict: Annotated[str, Meta(description="By default model.predict(x), or in a batch model.predict(X)")] = ""
    batch: Annotated[bool, Meta(description="Give `X` and `y` to train on, and predict all rows in one call")] = False
    frame: Annotated[bool, Meta(description="A batch, as a DataFrame with the header's column names")] = False
    relabel: Annotated[bool, Meta(description="Give each class another's label, to defeat a fixed rule")] = False
    uses: Annotated[list[str], Meta(description="Flag a model that calls none of these")] = []

    def __post_init__(self) -> None:
        super().__post_init__()
        self.batch |= self.frame
        self.predict = self.predict or ("model.predict(X)" if self.batch else "model.predict(x)")
        for name, code in (("train", self.train), ("predict", self.predict)):
            require_python(code, f"`{name}`")
            if not split(code)[1] or (name == "predict" and split(code)[0]):
                raise ValueError("`train` must end with an expression, and `predict` must be one")

    def prepare(self, context: Context) -> None:
        context.materials.dataset(self.data)

    def sources(self) -> list[str]:
        return [self.train, self.predict]

    def names_given(self, context: Context) -> set[str]:
        return {"train", "model", "x", "X", "y"}

    def labels(self, context: Context) -> tuple[list[Any], list[Any]]:
        """Those of the training rows and of the test rows."""
        train, test = context.materials.dataset(self.data)
        if not self.relabel:
            return train.labels, test.labels
        classes = sorted({*train.labels, *test.labels}, key=str)
        swap = dict(zip(classes, classes[1:] + classes[:1], strict=True))
        return [swap[label] for label in train.labels], [swap[label] for label in test.labels]

    def run(self, student: Student, context: Context) -> dict[str, Any]:
        train, test = context.materials.dataset(self.data)
        student.start()
        if self.uses:
            student.call(watch.watch, self.uses)
        labels = self.labels(context)[0]
        names = {}
        if self.batch:
            self._give(student, train, labels, train)
        if not self.batch or "train" in used(self.train) - called(self.train):  # the student may have a `train`
            names["train"] = list(zip(train.features, labels, strict=True))
        statements, expression = split(self.train)
        student.run(f"{statements}\nmodel = ({expression})", **names)
        if self.batch:
            self._give(student, test, None, train)
            predictions = student.run(self.predict)
        else:
            predictions = self._row_by_row(student, test.features)
        return {"predictions": predictions, "used": not self.uses or student.call(watch.was_used) is True}

    def _give(self, student: Student, rows: Rows, labels: list[Any] | None, train: Rows) -> None:
        available = installed(student.code.packages).places
        if self.frame and "pandas" not in available:
            raise GraderError("`frame: true` needs pandas among the spec's `packages`, and installed")
        if self.frame and not train.columns:
            raise GraderError(f"`frame: true` needs a header that names each column of the data set {self.data}")
        form = "pandas" if self.frame else "numpy" if "numpy" in available else "lists"
        student.call(batches.give, form, rows.features, labels, list(train.columns))

    def _row_by_row(self, student: Student, rows: list[Any]) -> Any:
        """In ever longer runs, so that a timeout can tell many small calls from one that never ends."""
        code = f"[({split(self.predict)[1]}) for x in _rows]"
        predictions: list[Any] = []
        for end in (1, 10, 100, len(rows)):
            part, started = rows[len(predictions) : end], time.monotonic()
            if not isinstance(made := student.run(code, _rows=part), list) or len(made) != len(part):
                return None
            predictions += made
            if len(part) > 1:
                student.keep(
                    {"too slow": (time.monotonic() - started) / len(part) * len(rows) > student.limits.time / 2}
                )
        return predictions

    def judge(self, seen: Observation, reference: Any, context: Context) -> Verdict:
        if not seen.failure:
            return self.score(seen.value, reference, context)
        verdict = Verdict.of(seen.failure)
        if seen.failure.kind != "timeout" or seen.value != {"too slow": True}:
            return verdict
        advice = "With `batch: true` in the spec, a model predicts all rows in one call."
        return replace(
            verdict, message=f"{verdict.message} {_ROW_BY_ROW}", detail=advice, flags=[f"{_ROW_BY_ROW} {advice}"]
        )

    def score(self, observed: dict[str, Any], reference: Any, context: Context) -> Verdict:
        known, truth = self.labels(context)
        predictions = rows_of(observed["predictions"], len(truth))
        if predictions is None:
            return Verdict("wrong", "Your model did not give one prediction for each row.")
        verdict = self.rate(truth, predictions, known, context)
        if self.relabel and verdict.outcome != "passed":
            verdict.message += " In this test the training labels are swapped around."
        if not observed["used"]:
            verdict.flags.append(f"Never uses {' or '.join(self.uses)}.")
        return verdict
