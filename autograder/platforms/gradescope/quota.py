"""The daily limit on submissions, which keeps a leaderboard from being probed.

Gradescope promises the results of the latest earlier submission only. So each result lists, in `uncounted`,
the times of the day's submissions that were turned away or met a grader error, and the next one reads it there.
"""

from datetime import datetime, timedelta
from typing import Any, NamedTuple

from .metadata import Metadata, Previous, moment

DAY = timedelta(hours=24)


class Attempt(NamedTuple):
    time: datetime
    record: Previous

    @property
    def results(self) -> dict[str, Any]:
        """As it was written. Gradescope gives each field that was left out as null."""
        given = self.record.results if isinstance(self.record.results, dict) else {}
        lists = {name: list(map(_given, given[name])) for name in ("tests", "leaderboard") if given.get(name)}
        return _given(given) | lists

    @property
    def extra(self) -> dict[str, Any]:
        return dict(self.results.get("extra_data") or {})

    @property
    def broke(self) -> bool:
        return bool(self.record.autograder_error or self.extra.get("grader_error"))


def _given(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}


class Quota:
    """One student's `limit` of graded submissions in the 24 hours up to this one."""

    def __init__(self, metadata: Metadata, now: datetime, limit: int) -> None:
        self.now, self.limit = now, limit
        timed = [(moment(record.submission_time), record) for record in metadata.previous_submissions or ()]
        # When an old submission is graded again, later ones may be listed too.
        self.earlier = [Attempt(time, record) for time, record in timed if time and time < now]
        self.earlier.sort(key=lambda attempt: attempt.time)
        today = [attempt for attempt in self.earlier if attempt.time > now - DAY]
        free = {moment(text) for attempt in today for text in attempt.extra.get("uncounted") or ()}
        free |= {attempt.time for attempt in today if attempt.broke or attempt.extra.get("over_limit")}
        self.counted = [attempt for attempt in today if attempt.time not in free]
        self.uncounted = [attempt.time.isoformat() for attempt in today if attempt.time in free]

    @property
    def left(self) -> int:
        """Before this submission."""
        return self.limit - len(self.counted)

    @property
    def reopens(self) -> datetime:
        return (self.counted[-self.limit].time + DAY).astimezone(self.now.tzinfo)

    def standing(self) -> dict[str, Any] | None:
        """The results of the last submission that was graded, unless Gradescope has none yet."""
        known = [attempt for attempt in self.counted if attempt.record.score is not None or attempt.results]
        if not known:
            return None
        last = known[-1]
        copies = [attempt for attempt in self.earlier if attempt.time >= last.time and not attempt.broke]
        source = next((attempt for attempt in reversed(copies) if attempt.results.get("tests")), last)
        results, score = source.results, float(source.record.score or 0)
        if not results.get("tests"):  # the score alone is known, and it may include hidden tests
            results["tests"] = [{"name": "Your earlier submission", "score": score, "visibility": "after_published"}]
        if source.extra.get("over_limit"):  # a copy, under a notice of one paragraph
            results["output"] = str(results.get("output", "")).partition("\n\n")[2]
        graded = {"attempt": last.record.id, "submitted_at": last.time.isoformat()}
        return {"score": score} | results | {"extra_data": graded | source.extra}
