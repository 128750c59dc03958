"""What a bundle does on Gradescope: grade `submission/` before the time is up."""

import json
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from ...assignment.assignment import Assignment, load
from ...course.seed import FILE as SEED_FILE
from ...course.settings import find_course
from ...errors import UsageError, WallError, describe
from ...formats.times import show_time
from ...grading.grader import Grader, ungraded
from ...reports.render import environment
from ...reports.view import Report
from ...submission.collect import collect
from ...submission.identify import Identifier
from .metadata import Metadata, moment, read_metadata
from .quota import Quota
from .results import results_json

SETTINGS = "gradescope.json"
# Gradescope needs some score. This one is out of no points, so that it does not read as a zero for the work.
UNGRADED = {"name": "Grader error", "score": 0, "max_score": 0, "status": "failed"}


class BundleFile(msgspec.Struct):
    assignment: str  # its folder, from the top of the bundle
    daily_limit: int | None


class Bundle:
    """The unpacked bundle."""

    def __init__(self, folder: Path) -> None:
        settings = msgspec.json.decode((folder / SETTINGS).read_bytes(), type=BundleFile)
        self.folder, self.course, self.seed = folder, find_course(folder), int((folder / SEED_FILE).read_text())
        self.assignment, self.daily_limit = folder / settings.assignment, settings.daily_limit

    def load(self) -> Assignment:
        return load(self.assignment, self.seed)


def _turned_away(quota: Quota, words: Any) -> dict[str, Any]:
    standing = quota.standing()
    notice = words.over_limit(quota.limit, show_time(quota.reopens), bool(standing)).strip()
    data = standing or {"score": 0, "stdout_visibility": "hidden"}
    return data | {
        "output": f"{notice}\n\n{data.get('output', '')}".strip(),
        "output_format": "text",
        "extra_data": data.get("extra_data", {}) | {"over_limit": True, "uncounted": quota.uncounted},
    }


def results(bundle: Bundle, deadline: float) -> tuple[dict[str, Any], Report | None]:
    """The contents of `results.json`, and the report that they were made from if this submission was graded."""
    root, folder = bundle.folder.parent, bundle.assignment
    facts = root / "submission_metadata.json"
    words: Any = environment(bundle.folder).get_template("gradescope/notices.txt").module
    try:
        metadata = read_metadata(facts)
    except UsageError as error:
        print(f"Graded with no late penalty and no daily limit. {error}")
        metadata = Metadata()
    now = moment(metadata.created_at)
    quota = Quota(metadata, now, bundle.daily_limit) if now and bundle.daily_limit else None
    if quota and quota.left <= 0:
        return _turned_away(quota, words), None

    student = next(iter(metadata.ids), "student")
    try:
        found = Identifier({}, folder).identify(student, "submission", lambda: collect(root / "submission"))
        secrets = [bundle.folder, root / "results", root / "submission", facts]
        with Grader(jobs=1, secrets=secrets, deadline=deadline) as grader:
            result = grader.grade(bundle.load(), found.submissions[folder])
    except Exception as error:
        reason = str(error) if isinstance(error, WallError) else describe(error)
        result = ungraded(student, folder.name, bundle.seed, error=reason)
    result = metadata.stamped(result, bundle.course.policy(folder.name))
    if quota:
        result = replace(result, extra={**result.extra, "uncounted": quota.uncounted})
    if quota and not result.errors:
        result = replace(result, notes=[*result.notes, words.within_limit(quota.limit, quota.left - 1).strip()])
    report = Report(result, bundle.course)
    data = json.loads(results_json(report))
    if "score" not in data and not any("score" in test for test in data["tests"]):
        data["tests"].insert(0, UNGRADED)
    return data, report
