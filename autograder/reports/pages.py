"""The reports that people read."""

import os
import re
import sys

from msgspec.structs import replace

from ..grading.result import Result, TestResult
from .render import render
from .view import Report, View, attachment_name, staff_view, student_view

_COLOURS = {"good": "32", "bad": "31", "open": "33", "bold": "1", "dim": "2"}


def student_page(report: Report) -> str:
    return _page(report, "report.html", student_view(report))


def staff_page(report: Report) -> str:
    links = {name: attachment_name(name) for name in report.result.attachments}
    return _page(report, "staff.html", staff_view(report.result), links=links, notebooks=_notebooks(report.result))


def _notebooks(result: Result) -> dict[str, str]:
    files = (result.files if result.own_files is None else result.own_files) | result.attachments
    names = [name for name in files if name.lower().endswith(".ipynb")][:5]
    if not names:
        return {}
    from .notebook import notebook_html  # every command imports this module, and few need that one

    return {name: notebook_html(replace(result, files=files), name) for name in names}


def _page(report: Report, template: str, view: View, **more: object) -> str:
    cause_of = {(test.key, test.name): cause for cause in view.causes for test in cause.tests}
    return render(report.course.folder, template, cause_of=cause_of, **view._asdict(), **more)


def has_colour() -> bool:
    return sys.stdout.isatty() and os.name == "posix" and not os.environ.get("NO_COLOR")


def terminal(report: Report, colour: bool) -> str:
    hinted: dict[str, TestResult] = {}

    def hint_once(test: TestResult) -> TestResult:
        first = hinted.setdefault(test.hint, test)
        return test if first is test or not test.hint else replace(test, hint=f"As for {first.number}, above.")

    # Escapes in the rendered text are all made harmless, so the template marks colours by a private character.
    text = render(
        report.course.folder,
        "terminal.txt",
        hint_once=hint_once,
        paint=lambda text, style: f"\U0010fffd{_COLOURS[style]}m{text}\U0010fffd0m" if colour else text,
        **staff_view(report.result)._asdict(),
    )
    return re.sub("\U0010fffd(?=(?:[012]|3[123])m)", "\x1b[", text) if colour else text
