"""`model`: train the student's model, and score its predictions on rows that it has not seen."""

from typing import Annotated, Any

from msgspec import Meta

from ..sandbox.student import Student, split
from .base import DataName, require_python
from .context import Context
from .scored import Scored
from .verdict import Verdict

# Notes the first call of any of the named functions, or of a method of the named classes, then steps aside.
_WATCH = """
def _watch(names, owner, used):
    def wrap(holder, name, function):
        def noting(*arguments, **keywords):
            used.append(True)
            setattr(holder, name, function)
            return function(*arguments, **keywords)
        setattr(holder, name, noting)
    for name in names:
        thing = getattr(owner, name, None)
        if isinstance(thing, type):
            for method, function in list(vars(thing).items()):
                if type(function) is type(wrap):
                    wrap(thing, method, function)
        elif callable(thing):
            wrap(owner, name, thing)
    return used
child.scope["_used"] = []
child.ACTIONS["watch"] = lambda names: _watch(names, child.load(child.scope.files[0]), child.scope["_used"])
"""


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
            student.install(_WATCH)
            student.request("watch", self.uses)
        statements, expression = split(self.train)
        pairs = list(zip(train.features, self.labels(context)[0], strict=True))
        student.run(f"{statements}\nmodel = ({expression})", train=pairs)
        predictions = student.run(f"[({split(self.predict)[1]}) for x in _rows]", _rows=test.features)
        return {"predictions": predictions, "used": not self.uses or student.run("len(_used) > 0") is True}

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
