"""`rubric`: an item that staff mark."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Annotated, Any

from msgspec import Meta, Struct

from ..formats.text import number
from .base import Check, Remark
from .context import Context
from .verdict import Observation, Verdict


class Criterion(Struct, kw_only=True, forbid_unknown_fields=True):
    title: str
    points: Fraction


class Rubric(Check, kw_only=True):
    """What staff look for. Until they give a mark, the item has no score."""

    key = "rubric"
    shorthand = "criteria"
    scoring_fields = ("criteria", "attachments", "cell")
    runs_code = False
    runs_reference = False

    criteria: list[Criterion] = []
    attachments: Annotated[str, Meta(description="The submitted files that staff need to see")] = "*.pdf"
    cell: Annotated[str, Meta(description="The place in a notebook that staff need to see")] = ""

    def worth(self) -> Fraction | None:
        return sum((criterion.points for criterion in self.criteria), Fraction()) if self.criteria else None

    def review(self, reference: Observation, context: Context) -> Iterator[Remark]:
        worth = self.worth()
        if worth is not None and worth != context.points:
            yield Remark("warn", f"it is worth {number(context.points)}, but its criteria add up to {number(worth)}")

    def score(self, observed: Any, reference: Any, context: Context) -> Verdict:
        lines = [f"• {criterion.title} ({number(criterion.points)})" for criterion in self.criteria]
        return Verdict(
            "awaiting", "\n".join(["Marked by staff.", *lines]), attachments=self.attachments, cell=self.cell
        )
