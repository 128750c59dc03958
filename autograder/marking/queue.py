"""The students that a marker goes through for one item."""

from .groups import group
from .sharing import shares
from .sitting import Sitting, Student


class Queue:
    """`among` is `all`, a group's id, or empty for the marker's own share and those who are nobody's."""

    def __init__(self, sitting: Sitting, test: str, among: str, current: Student | None) -> None:
        self.sitting, self.test, self.current = sitting, test, current
        self.shares = shares(sitting, test) if test else {}
        self.done = sitting.done(test) if test else set()
        self.everyone = sitting.items[test] if test else list(sitting.students.values())
        self.students, self.whose = self.everyone, "all"
        me = sitting.marker.name
        self.has_share = me in self.shares.values()
        if among not in ("", "all"):
            members = {student.id for student, _ in group(sitting, among).members}
            self.students, self.whose = [one for one in self.everyone if one.id in members], "group"
        elif not among and self.has_share:
            self.students, self.whose = [one for one in self.everyone if self.shares.get(one.id, me) == me], "share"
        self.visitors = sitting.desk.visitors(me, sitting.name, test)

    @property
    def marked(self) -> int:
        return sum(student.id in self.done for student in self.students)

    def around(self) -> tuple[list[Student], list[Student]]:
        """Those before the current student, who need not be in the queue, and those after."""
        order = {name: at for at, name in enumerate(self.sitting.students)}
        here = order[self.current.id] if self.current else -1
        return [one for one in self.students if order[one.id] < here], [o for o in self.students if order[o.id] > here]

    def unmarked(self) -> Student | None:
        """The next that has no mark, passing over those whom another marker has open while there are others."""
        before, after = self.around()
        waiting = [one for one in (*after, *before) if one.id not in self.done]
        free = [one for one in waiting if one.id not in self.visitors]
        if not free and self.current and self.current.id not in self.done:
            return self.current
        return next(iter(free or ([] if self.current else waiting)), None)
