"""When stored work came in, and when work that is missing is due."""

import contextlib
from datetime import datetime

import msgspec
from msgspec.structs import replace

from ..course.adjustments import Timing
from ..course.marks import Cell, Mark, Marks, standing
from ..course.published import Published
from ..course.roster import Person
from ..course.settings import Policy
from ..course.store import Store
from ..platforms.moodle.times import Times
from ..submission.identify import is_like
from ..submission.work import Work, counting, newest


def take_worksheets(store: Store, times: Times, assignment: str, people: list[Person], alone: bool) -> None:
    """A worksheet speaks of the newest work from Moodle, whether or not that counts."""
    with store.transaction():
        dates = own_due_dates(store, assignment)
        for person in (person for person in people if person.id in times.rows):
            sent = [work for work in store.work(assignment, person.id) if work.sender[0] == "moodle"]
            last = counting(replace(work, removed=False) for work in sent)
            for work in sent:
                if last and work.id == last.id and (timed := times.timed(work, alone)) != work:
                    store.update_work(timed)
            if not sent and (due := times.due(person.id)):
                dates[person.id] = due
        store.set_fact(f"due {assignment}", dates)


def own_due_dates(store: Store, assignment: str) -> dict[str, datetime]:
    """Those that a platform has for students with no work."""
    return store.fact(f"due {assignment}", dict[str, datetime], {})


class _Recorded(msgspec.Struct):
    submitted_at: datetime | None = None
    due_date: datetime | None = None


class _Results(msgspec.Struct):
    extra_data: _Recorded


def take_recorded(published: Published, assignment: str) -> None:
    """Release 0.1.0 kept a worksheet's times with the result. They go to the work, once that is given again."""
    store = published.store
    for student in [summary.student for summary in store.summaries(assignment) if summary.lacks_files]:
        main = counting(store.work(assignment, student))
        if main and main.sender[0] == "moodle" and not main.submitted:
            path = published.output.place(student, assignment) / "results.json"
            with contextlib.suppress(OSError, msgspec.DecodeError):
                recorded = msgspec.json.decode(path.read_bytes(), type=_Results).extra_data
                store.update_work(replace(main, submitted=recorded.submitted_at, due=recorded.due_date))


def timed_work(versions: list[Work], wanted: list[str]) -> Work | None:
    """The version that counts, or a later one that brought another of the graded files."""
    if not (main := counting(versions)):
        return None
    others = [work for work in versions if not (work.removed or work.has_code) and (work.submitted or work.doubt)]
    graded = [work for work in others if any(is_like(name, file) for name in work.files for file in wanted[1:])]
    return newest([main, *graded])


def marks_for(work: Work | None, versions: list[Work], marks: Marks, history: list[Mark]) -> Marks:
    """A time that was typed for earlier work says nothing of work that came with a time, or a doubt, of its own."""
    typed = standing(history).get(Cell("submitted"))
    if not typed or not work or not (work.submitted or work.doubt) or work.received <= typed.time:
        return marks
    was_for_other = any(other.has_code and other.received <= typed.time for other in versions)
    return marks._replace(submitted=None) if was_for_other else marks


def after_late_work(timing: Timing, work: Work | None, versions: list[Work], policy: Policy) -> Timing:
    """Moodle's work of unknown time cannot be on time, if what it replaced there was late."""
    if not work or work.sender[0] != "moodle" or timing.submitted or timing.doubt:
        return timing
    for old in versions:
        if old.submitted and work.replaces(old):
            before = Timing.of(timing.ids, old, policy, Marks(), 0)
            if before.submitted and policy.due and policy.overdue(timing.ids, before.submitted, 0, before.due):
                return timing._replace(doubt="It replaces work that was late, and no worksheet has given its time.")
    return timing
