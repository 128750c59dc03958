"""`written`: an answer in a variable, which must be there and must not be the placeholder."""

import math
from typing import Annotated, Any

from msgspec import Meta

from ..languages.failure import StudentError
from ..languages.student import Student
from ..values.arrays import is_array
from ..values.compare import single
from ..values.text import cut, show
from .base import Check
from .context import Context
from .verdict import Verdict


class Written(Check, kw_only=True):
    """Text or a number. `placeholder` is what the starter holds, which does not count as an answer."""

    key = "written"
    shorthand = "variable"
    scoring_fields = ("placeholder",)
    runs_reference = False

    variable: Annotated[str, Meta(pattern=r"^[^\W\d]\w*$", extra={"meaning": "a Python name"})]
    placeholder: list[str] = []

    def run(self, student: Student, context: Context) -> Any:
        student.start()
        try:
            return student.run(self.variable)
        except StudentError as error:
            if "NameError" not in error.failure.raised:
                raise
            return None

    def score(self, observed: Any, reference: Any, context: Context) -> Verdict:
        answer = observed.tolist() if is_array(observed) and observed.ndim == 1 else single(observed)
        if isinstance(answer, list | tuple) and all(isinstance(part, str) for part in answer):
            answer = "\n".join(answer)
        if not isinstance(answer, str | int | float) or (isinstance(answer, float) and math.isnan(answer)):
            return Verdict("wrong", f"Set `{self.variable}` to your answer, as text or a number.")
        text = answer.strip() if isinstance(answer, str) else show(answer)
        rest = " ".join(text.lower().split())
        for placeholder in self.placeholder:
            words = " ".join(placeholder.lower().split())
            if rest in (words, f"{words}.0") or " " in words:  # an answer typed beside a sentence counts
                rest = rest.replace(f"{words}.0", "").replace(words, "")
        if not any(character.isalnum() for character in rest):
            state = "still holds the placeholder" if text else "is empty"
            return Verdict("wrong", f"`{self.variable}` {state}. Replace it with your answer.", wrong={0: state})
        return Verdict("passed", written=cut(text))
