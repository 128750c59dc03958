"""`model`: train the student's model, and score its predictions on rows that it has not seen."""

from typing import Annotated, Any

from msgspec import Meta

from ..checks.base import DataName, require_python
from ..checks.context import Context
from ..checks.verdict import Verdict
from ..languages.python.source import split
from ..languages.student import Student
from .inside import watch
from .scored import Scored


class Model(Scored, kw_only=True):
    """`train` is given the list `train` of (x, y) pairs. `predict` is given its result `model`, and one `x`."""

    key = "model"

    data: DataName
    train: str
    predict: str = "model.predict(x)"
    relabel: Annotated[bool, Meta(description="Give each class another's label, to defeat a fixed rule")] = False
    uses: Annotated[list[str], Meta(description="Flag a model that calls none of these")] = []

    def __post_init__(self) -> None:
        super().__post_init__()
        for name, code in (("train", self.train), ("predict", self.predict)):
            require_python(code, f"`{name}`")
            if not split(code)[1] or (name == "predict" and split(code)[0]):
                raise ValueError("`train` must end with an expression, and `predict` must be one")

    def prepare(self, context: Context) -> None:
        context.materials.dataset(self.data)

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
        if self.uses:
            student.start()
            student.call(watch.watch, self.uses)
        statements, expression = split(self.train)
        pairs = list(zip(train.features, self.labels(context)[0], strict=True))
        student.run(f"{statements}\nmodel = ({expression})", train=pairs)
        predictions = student.run(f"[({split(self.predict)[1]}) for x in _rows]", _rows=test.features)
        return {"predictions": predictions, "used": not self.uses or student.call(watch.was_used) is True}

    def score(self, observed: dict[str, Any], reference: Any, context: Context) -> Verdict:
        known, truth = self.labels(context)
        if not isinstance(predictions := observed["predictions"], list) or len(predictions) != len(truth):
            return Verdict("wrong", "Your model did not give one prediction for each row.")
        verdict = self.rate(truth, predictions, known, context)
        if self.relabel and verdict.outcome != "passed":
            verdict.message += " In this test the training labels are swapped around."
        if not observed["used"]:
            verdict.flags.append(f"Never uses {' or '.join(self.uses)}.")
        return verdict
