"""`rubric`: an item that staff mark."""

from fractions import Fraction
from typing import Annotated, Any

from msgspec import Meta, Struct

from ..formats.text import number
from ..sandbox.student import Student
from .base import Check
from .context import Context
from .curve import LearningCurve
from .verdict import Verdict


class Criterion(Struct, kw_only=True, forbid_unknown_fields=True):
    title: str
    points: Fraction


class Rubric(Check, kw_only=True):
    """What staff look for. Until they give a mark, the item has no score."""

    key = "rubric"
    shorthand = "criteria"
    scoring_fields = ("criteria", "attachments")
    runs_code = False

    criteria: list[Criterion] = []
    attachments: Annotated[str, Meta(description="The submitted files that staff need to see")] = "*.pdf"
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
        lines = [f"• {criterion.title} ({number(criterion.points)})" for criterion in self.criteria]
        verdict = Verdict("awaiting", "\n".join(["Marked by staff.", *lines]), attachments=self.attachments)
        if (curve := self.learning_curve) and reference:
            verdict.charts = [context.materials.once(("curve", context.test), lambda: curve.chart(reference, context))]
        return verdict
