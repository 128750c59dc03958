"""A result as the files of its folder."""

from collections.abc import Mapping

from msgspec.structs import replace

from ..assignment import host
from ..assignment.hooks import Reporter
from ..course.settings import Course
from ..errors import describe
from ..grading.result import Result
from .view import Report, attachment_name


def report_files(
    result: Result, course: Course, reporters: Mapping[str, Reporter] | None
) -> tuple[Result, dict[str, str | bytes]]:
    """The result, with a grader error in it if a reporter or template failed, and every file to write."""
    try:
        files = _rendered(Report(result, course), reporters)
    except Exception as error:
        result = replace(result, error=f"A report could not be made. {describe(error)}")
        without_templates = course._replace(folder=host.bundled("templates").parent)
        files = _rendered(Report(result, without_templates), None)
    return result, files | {attachment_name(name): data for name, data in result.attachments.items()}


def _rendered(report: Report, reporters: Mapping[str, Reporter] | None) -> dict[str, str | bytes]:
    return {name: reporter(report) for name, reporter in (reporters or host.built_in().reporters).items()}
