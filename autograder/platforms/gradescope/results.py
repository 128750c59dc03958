"""`results.json`, in Gradescope's format."""

from typing import Any

import msgspec
from msgspec.structs import replace

from ...formats.text import number, printable
from ...grading.result import TestResult
from ...reports.render import environment, render
from ...reports.shown import for_student, student_result
from ...reports.view import Report, said_once
from ...values.text import cut
from ...version import VERSION

MAX_OUTPUT = 90_000  # Gradescope cuts the middle out of anything over 100,000 characters


def results(report: Report) -> dict[str, Any]:
    result = said_once(report.result, stand_alone=True)
    words: Any = environment(report.course.folder).get_template("feedback.txt").module
    data: dict[str, Any] = {} if result.errors or result.held else {"score": float(number(result.score))}
    hidden = any(test.visibility != "visible" for test in result.tests)
    visible = [for_student(test) for test in result.tests if test.visibility == "visible"]
    shown = student_result(result, visible, totalled=not hidden)
    if hidden:  # the reasons alone
        shown = replace(shown, notes=[*shown.notes, *(change.reason for change in result.adjustments)])
    data |= {
        "execution_time": round(sum(test.cpu or 0 for test in result.tests), 3),
        "output": _text(words.summary(shown, hidden)),
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "stdout_visibility": "hidden",
        "tests": [_test(test, result.questions[test.question], words) for test in result.tests],
        "extra_data": {
            "student": printable(result.student),
            "assignment": result.assignment,
            "max_score": float(number(result.points)),
            "awaiting_staff": float(number(result.awaiting)),
            "grader_error": bool(result.errors),
            "errors": list(map(_text, result.errors)),
            "flags": list(map(_text, result.flags)),
            "seed_fingerprint": result.seed_fingerprint,
            "confined": result.confined,
            "version": VERSION,
            **result.extra,
        },
    }
    if ranks := [rank for test in result.tests if test.visibility == "visible" for rank in test.verdict.ranks]:
        data["leaderboard"] = [{"name": rank.name, "value": rank.value, "order": rank.order} for rank in ranks]
    return data


def _text(text: str) -> str:
    return cut(printable(text.strip()), MAX_OUTPUT)


def _test(test: TestResult, question: str, words: Any) -> dict[str, Any]:
    verdict = test.verdict
    entry: dict[str, Any] = {"name": printable(f"{question}: {test.name}"), "number": test.number}
    if test.earned is not None:
        entry |= {"score": float(test.earned), "max_score": float(test.points)}
        entry["status"] = "passed" if test.passed else "failed"
    extra: dict[str, Any] = {"outcome": verdict.outcome}
    if verdict.measures:
        extra["metrics"] = {measure.name: measure.value for measure in verdict.measures}
    if test.mistake:
        extra["mistake"] = test.mistake
    if verdict.ranks:  # `class` reads these two back for an attempt whose files Gradescope's export lacks
        extra["ranks"] = msgspec.to_builtins(verdict.ranks)
    if verdict.written is not None:
        extra["written"] = _text(verdict.written)
    if verdict.flags:
        extra["flags"] = list(map(_text, verdict.flags))
    silent = test.passed and not (verdict.message or verdict.measures or test.output)
    output = "" if silent else _text(words.explain(for_student(test)))
    return entry | {
        "visibility": test.visibility,
        "tags": [test.question],
        "output": output,
        "extra_data": extra,
    }


def results_json(report: Report) -> str:
    return render(report.course.folder, "results.json.j2", results=results(report), result=report.result)
