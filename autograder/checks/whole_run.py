"""Keeps what a notebook's cells showed, for staff. It is in no spec, and gives no points."""

from typing import Any

from ..languages.notebook.preparation import NotebookRun
from ..languages.student import Student
from .base import Check
from .context import Context


class WholeRun(Check, kw_only=True):
    key = "whole run"

    def run(self, student: Student, context: Context) -> Any:
        assert isinstance(student.preparation, NotebookRun)
        return student.preparation.whole_run(student)
