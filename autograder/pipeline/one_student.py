"""One student's upload, to a report for each assignment in it."""

from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from ..assignment.assignment import load
from ..course.output import Output
from ..course.own_files import own_files
from ..course.workspace import Workspace
from ..errors import GraderError
from ..grading.grader import Grader, ungraded
from ..grading.result import Result
from ..reports.files import report_files
from ..reports.render import environment
from ..submission.collect import collect
from ..submission.identify import UNIDENTIFIED
from .options import Options


class Graded(NamedTuple):
    results: list[tuple[Result, Path]]  # each with the folder of its reports
    ambiguous: bool  # whether a file could have been for several assignments


def grade_one(path: Path, workspace: Workspace, options: Options) -> Graded:
    identifier, course = workspace.identifier(options.assignment), workspace.course
    student = identifier.student_of(path)
    found = identifier.identify(student, path.absolute().name, lambda: collect(path))
    if not found.submissions:
        identifier.raise_for_broken_specs()
    seed = workspace.seed(options.seed)

    submissions = []
    others = [ungraded(student, UNIDENTIFIED, seed, found.problem)] if found.problem else []
    for folder, submission in found.submissions.items():
        try:
            submissions.append((load(folder, seed), submission))
        except GraderError as error:
            others.append(ungraded(student, folder.name, seed, error=str(error)))

    output = Output(options.output, seed)
    reporters = {assignment.name: assignment.registry.reporters for assignment, _ in submissions}

    def publish(result: Result) -> tuple[Result, Path]:
        result, files = report_files(result, course, reporters.get(result.assignment))
        output.save(student, result.assignment, files)
        return result, output.place(student, result.assignment)

    secrets = [*workspace.secrets, options.output]
    with Grader(jobs=options.jobs, cache=output.cache, confined=options.confined, secrets=secrets) as grader:
        results = grader.grade_all(submissions, spread=True, meanwhile=lambda: environment(course.folder))
        published = [
            publish(replace(result, own_files=own_files(submission, result.assignment, identifier)))
            for submission, result in results
        ]
    published.sort(key=lambda pair: pair[0].assignment)
    return Graded([*published, *map(publish, others)], found.ambiguous)
