"""Judging one step of a transcript."""

import re
from typing import Any, NamedTuple

from ..errors import GraderError
from ..languages.python.source import split
from ..values.arrays import is_array
from ..values.base import Content, Opaque
from ..values.compare import Comparison, first_opaque, text_difference, walk
from ..values.records import Record
from ..values.text import ADDRESS, show
from .printing import TOO_MUCH, lines
from .shown import Shown, as_once_printed, read, same_form
from .transcript import Step

_ABBREVIATED = re.compile(r"(^|[\s\[(,])\.\.\.?([\s\]),]|$)")
_NOT_LISTS = ("deque", "dict_keys", "dict_values", "dict_items")  # which cross the wall as lists


class Echo(NamedTuple):
    """What a step gave at the prompt."""

    value: Any
    kind: str  # the name of its class
    texts: list[str]  # its repr: as the student's display options have it, and last without them
    printed: str | None

    def as_at_the_prompt(self) -> str:
        if self.value is None:
            return self.printed or ""
        return (self.printed or "") + (self.texts[0] if self.texts else show(self.value))


class StepJudge:
    """`theirs` is what the reference solution gave at this step."""

    def __init__(self, step: Step, theirs: Echo | None, comparison: Comparison, is_imported: bool) -> None:
        self.step, self.theirs, self.comparison = step, theirs, comparison
        self.is_imported = is_imported

    def by_printing(self, echo: Echo) -> bool:
        """Whether the transcript shows what it printed, and then its result."""
        printed, expected = lines(echo.printed or ""), lines(self.step.expected)
        if not printed or not self._may_print():
            return False
        if self.step.directives or expected[: len(printed)] != printed:  # it may have left a line unfinished
            return self._reads_as(self.step.expected, echo.as_at_the_prompt())
        rest = "\n".join(expected[len(printed) :]).lstrip("\n")
        return self.result_difference(rest, echo) is None

    def shows_printing(self, echo: Echo) -> bool:
        return self.by_printing(echo) and (echo.value is None or not self._reads_as(self.step.expected, *echo.texts))

    def difference(self, echo: Echo, printing_counts: bool) -> tuple[str, str] | None:
        """What the code did instead, and a remark on it; None if it did as the step expects."""
        if self.by_printing(echo):
            if self.theirs and self.theirs.printed and self.theirs.value is not None and echo.value is None:
                return "None", "Your code printed its result; it has to return it."
            return None
        must_print = bool(self.theirs and self.shows_printing(self.theirs))
        whole = echo.as_at_the_prompt().rstrip("\n")[:3000] or "None"
        if echo.printed is None and (must_print or printing_counts):
            return whole, TOO_MUCH
        if must_print and printing_counts:
            if not echo.printed and self._reads_as(self.step.expected, whole):
                return whole, "Your code printed nothing. It returned this, and has to print it."
            silent = "" if echo.printed else " Your code printed nothing."
            return whole, text_difference(self.step.expected, whole) + silent
        if must_print:  # and printing is ignored, so the result alone counts
            assert self.theirs
            remark = self.comparison.difference(self.theirs.value, echo.value)
            return None if remark is None else (show(echo.value), remark)

        remark = self.result_difference(self.step.expected, echo)
        if remark is None:
            # Whatever the reference prints beyond the transcript is no part of the assignment.
            if printing_counts and lines(echo.printed or "") and not (self.theirs and self.theirs.printed):
                return whole, "Expected nothing to be printed here."
            return None
        if echo.value is None and echo.printed:
            if self._may_print():
                return whole, text_difference(self.step.expected, whole)
            remark += " Your code printed something; it has to return its result."
        return echo.texts[0][:3000] if echo.texts else show(echo.value), remark

    def result_difference(self, expected: str, echo: Echo) -> str | None:
        if not expected:
            return None if echo.value is None else "Expected nothing to be returned."
        shown = None if "ELLIPSIS" in self.step.directives else read(expected)
        has_own_repr = self.theirs and isinstance(self.theirs.value, Opaque | Record)  # which may look like a literal
        if shown and not has_own_repr and (shown.is_literal or not first_opaque(echo.value)):
            return self._value_difference(shown, echo)
        if echo.value is None:
            return ""
        return self._text_difference(expected, echo)

    def _value_difference(self, shown: Shown, echo: Echo) -> str | None:
        comparison = self.comparison
        if comparison.strict and echo.kind in _NOT_LISTS and isinstance(shown.value, list):
            return f"Expected a list, got a {echo.kind}."
        remark = comparison.difference(shown.value, echo.value)
        if remark is not None and self._is_rounded(shown):
            return comparison._replace(tolerance=shown.rounding).difference(shown.value, echo.value)
        return remark

    def _is_rounded(self, shown: Shown) -> bool:
        """numpy drops final zeros, so `array([0.5, 1.])` is exact, and 0.54 will not do for it."""
        if shown.is_literal or shown.digits >= 4:
            return not shown.is_literal
        if self.theirs:
            return bool(shown.digits) and not self.comparison.same(shown.value, self.theirs.value)
        return shown.digits >= 2

    def _text_difference(self, expected: str, echo: Echo) -> str | None:
        """The repr is what was asked for. Where the reference's value has that repr, an equal value that is shown
        in the same form will do."""
        theirs, exact = self.theirs, "ELLIPSIS" not in self.step.directives
        if exact and re.search(ADDRESS, expected):
            raise GraderError(f"`{self.step.source}` shows an address, which is never the same. Show an attribute")
        of_library = any(map(_is_of_library, walk((theirs or echo).value)))
        abbreviated = exact and bool(_ABBREVIATED.search(expected) or (of_library and "..." in expected))
        abbreviated &= not self.is_imported
        remark, texts = None, echo.texts
        if theirs and not first_opaque(theirs.value) and self._reads_as(expected, *theirs.texts):
            texts = texts[-1:]
            if theirs.kind == echo.kind:
                remark = self.comparison.difference(theirs.value, echo.value)
                if remark is None and same_form(theirs.texts[-1], "".join(texts), of_library):
                    return None
        elif abbreviated and not isinstance(echo.value, str):
            raise GraderError(
                f"What `{self.step.source}` shows is abbreviated, so wrong answers would look the same."
                " Show less of it, or add a reference solution whose value can be compared"
            )
        if not abbreviated and self._reads_as(expected, *texts):
            return None
        return remark or text_difference(expected, "".join(texts[-1:]))

    def _may_print(self) -> bool:
        """Whether a value may be printed text. Otherwise `print(a + b)` would pass for `return a + b`."""
        source, shown = self.step.source, read(self.step.expected)
        if not shown or not shown.is_literal or (self.theirs and self.theirs.value is None and self.theirs.printed):
            return True
        return "print" in source or not split(source)[1]

    def _reads_as(self, expected: str, *texts: str) -> bool:
        if self.is_imported:
            expected, *texts = map(as_once_printed, (expected, *texts))  # type: ignore[assignment]
        if not self.step.directives:
            return any(lines(expected) == lines(text) for text in texts)
        import doctest

        flags = sum(doctest.OPTIONFLAGS_BY_NAME.get(name, 0) for name in set(self.step.directives))
        checker = doctest.OutputChecker()
        return any(checker.check_output(expected.rstrip(), text.rstrip(), flags) for text in texts)


def _is_of_library(value: object) -> bool:
    return is_array(value) or (isinstance(value, Content) and not isinstance(value, Record))
