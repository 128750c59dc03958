"""What a bundle does on Gradescope: grade `submission/` before the time is up."""

import json
import time
from pathlib import Path
from typing import Any

import msgspec

from ...errors import UsageError, WallError, describe
from ...formats.times import show_time
from ...grading.grader import Grader, ungraded
from ...grading.result import Result
from ...reports.gradescope import results_json
from ...reports.render import environment
from ...reports.view import Report
from ...spec.assignment import Assignment, load
from ...spec.course import find_course
from ...spec.seed import FILE as SEED_FILE
from ...submission.collect import collect
from ...submission.identify import Identifier
from ...submission.match import Submission
from .metadata import Metadata, moment, read_metadata
from .quota import Quota

SETTINGS = "gradescope.json"
# Gradescope needs some score. This one is out of no points, so that it does not read as a zero for the work.
UNGRADED = {"name": "Grader error", "score": 0, "max_score": 0, "status": "failed"}


class Settings(msgspec.Struct):
    assignment: str  # its folder, from the top of the bundle
    daily_limit: int | None


class Source:
    """The unpacked bundle."""

    def __init__(self, folder: Path) -> None:
        settings = msgspec.json.decode((folder / SETTINGS).read_bytes(), type=Settings)
        self.folder, self.course, self.seed = folder, find_course(folder), int((folder / SEED_FILE).read_text())
        self.assignment, self.daily_limit = folder / settings.assignment, settings.daily_limit

    def load(self) -> Assignment:
        return load(self.assignment, self.seed)


def grade(assignment: Assignment, submission: Submission, secrets: list[Path], deadline: float) -> Result:
    with Grader(jobs=1, secrets=secrets, deadline=deadline) as grader:
        _try_each_briefly(grader, assignment, submission, deadline)
        return grader.grade(assignment, submission)


def _try_each_briefly(grader: Grader, assignment: Assignment, submission: Submission, deadline: float) -> None:
    """Give every test a short turn first, so that many endless ones cannot keep a quick one from its points.

    What finishes in its turn is in the cache when the grading proper starts. The rest then gets its full limit.
    """
    tests = {key: item.test for key, item in assignment.items.items() if item.test.check.runs_code}
    costs = {key: seen.cpu for key, seen in grader.reference(assignment).result().items()}
    share = (deadline - time.time()) / (2 * len(tests) or 1)
    for key in sorted(tests, key=lambda key: costs.get(key, 0)):
        grader.runner.deadline = min(deadline, time.time() + max(share, 4 * costs.get(key, 0)))
        grader.runner.start(assignment, submission.files, [key]).result()
    grader.runner.deadline = deadline


def _turned_away(quota: Quota, words: Any) -> dict[str, Any]:
    standing = quota.standing()
    notice = words.over_limit(quota.limit, show_time(quota.reopens), bool(standing)).strip()
    data = standing or {"score": 0, "stdout_visibility": "hidden"}
    return data | {
        "output": f"{notice}\n\n{data.get('output', '')}".strip(),
        "output_format": "text",
        "extra_data": data.get("extra_data", {}) | {"over_limit": True, "uncounted": quota.uncounted},
    }


def results(source: Source, deadline: float) -> tuple[dict[str, Any], Report | None]:
    """The contents of `results.json`, and the report that they were made from if this submission was graded."""
    root, folder = source.folder.parent, source.assignment
    facts = root / "submission_metadata.json"
    words: Any = environment(source.folder).get_template("gradescope/notices.txt").module
    try:
        metadata = read_metadata(facts)
    except UsageError as error:
        print(f"Graded with no late penalty and no daily limit. {error}")
        metadata = Metadata()
    now = moment(metadata.created_at)
    quota = Quota(metadata, now, source.daily_limit) if now and source.daily_limit else None
    if quota and quota.left <= 0:
        return _turned_away(quota, words), None

    student = next(iter(metadata.ids), "student")
    try:
        found = Identifier({}, folder).identify(student, "submission", lambda: collect(root / "submission"))
        secrets = [source.folder, root / "results", root / "submission", facts]
        result = grade(source.load(), found.submissions[folder], secrets, deadline)
    except Exception as error:
        reason = str(error) if isinstance(error, WallError) else describe(error)
        result = ungraded(student, folder.name, source.seed, error=reason)
    metadata.stamp(result, source.course.policy(folder.name))
    if quota:
        result.extra["uncounted"] = quota.uncounted
        if not result.errors:
            result.notes.append(words.within_limit(quota.limit, quota.left - 1).strip())
    report = Report(result, source.course)
    data = json.loads(results_json(report))
    if "score" not in data and not any("score" in test for test in data["tests"]):
        data["tests"].insert(0, UNGRADED)
    return data, report
