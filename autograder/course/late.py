"""The late policy: when each student's work is due, and what lateness costs."""

import re
from collections.abc import Iterable
from datetime import datetime, timedelta, timezone, tzinfo
from fractions import Fraction
from typing import Annotated, Literal, NamedTuple

from msgspec import Meta, Struct

from ..formats.text import count, number
from ..formats.times import read_span, read_time, read_zone, show_time


class Zone(NamedTuple):
    value: tzinfo

    @classmethod
    def parse(cls, text: str) -> "Zone":
        return cls(read_zone(text))


class Moment(NamedTuple):
    value: datetime

    @classmethod
    def parse(cls, text: str) -> "Moment":
        return cls(read_time(text))


class Span(NamedTuple):
    value: timedelta

    @classmethod
    def parse(cls, text: str) -> "Span":
        return cls(read_span(text))


class Extension(NamedTuple):
    """A new due date, or how much longer."""

    value: datetime | timedelta

    @classmethod
    def parse(cls, text: str) -> "Extension":
        return cls(read_time(text) if re.search(r"\d{4}|/", text) else read_span(text))


class Amount(NamedTuple):
    """A percentage or a number of points. A bare 10 could be either, and so is refused."""

    value: Fraction
    percent: bool

    @classmethod
    def parse(cls, text: str) -> "Amount":
        found = re.fullmatch(r"(\d{1,9}(?:[.,]\d{1,9})?) ?(%|percent|points?|pts?)|0", text.strip().lower())
        if not found:
            raise ValueError(f"'{text}' is not a penalty. Give its unit, as in 10% or 2 points")
        return cls(Fraction((found[1] or "0").replace(",", ".")), found[2] in ("%", "percent"))

    def of(self, whole: Fraction) -> Fraction:
        return self.value * whole / 100 if self.percent else self.value

    def __str__(self) -> str:
        return number(self.value) + ("%" if self.percent else " point" if self.value == 1 else " points")


class Lateness(NamedTuple):
    due: datetime | None  # the due date that was used
    days: int = 0
    penalty: Fraction = Fraction()  # the points to take off
    reason: str = ""  # for the student, where the work is late


InheritedZone = Annotated[Zone | None, Meta(extra={"inherit": True}, description="Such as America/New_York")]
_NO_GRACE = Span(timedelta())


class LatePolicy(Struct, kw_only=True, forbid_unknown_fields=True):
    time_zone: InheritedZone = None
    due: Moment | None = None
    grace: Annotated[Span, Meta(description="How long past a deadline still counts as meeting it")] = _NO_GRACE
    penalty_per_day: Annotated[Amount | None, Meta(description="For each day or part of one")] = None
    max_penalty: Amount | None = None
    percent_of: Annotated[Literal["earned", "possible"], Meta(description="What a percentage is of")] = "earned"
    extensions: Annotated[dict[str, Extension], Meta(description="By any of a student's ids")] = {}

    def __post_init__(self) -> None:
        for given in filter(None, (self.due, *self.extensions.values())):
            if isinstance(given.value, datetime):
                self.placed(given.value)
            elif not self.due:
                raise ValueError("an extension by a length of time needs `due`")

    def placed(self, time: datetime) -> datetime:
        """A time in the course's zone. Raises ValueError where that would be a guess."""
        if time.tzinfo:
            return time.astimezone(self.time_zone.value) if self.time_zone else time
        if not self.time_zone:
            raise ValueError(f"{time:%Y-%m-%d %H:%M} could be in any time zone. Add `time_zone` to course.yaml")
        return time.replace(tzinfo=self.time_zone.value)

    def due_for(self, ids: Iterable[str], own_due: datetime | None = None) -> datetime | None:
        """The latest of the course's due date, the extensions under any of the ids, and the platform's date."""
        names = {name.casefold() for name in ids}
        dates = [self.placed(date) for date in (self.due and self.due.value, own_due) if date]
        for name, (extension,) in self.extensions.items():
            if name.casefold() in names:
                dates.append(self.placed(extension) if isinstance(extension, datetime) else dates[0] + extension)
        return max(dates, key=_instant, default=None)

    def closed(self, now: datetime) -> bool:
        """Whether the due date, every extension and the grace have all passed."""
        last = self.due_for(self.extensions)
        return bool(self.due and last and self._days_late(last, now))

    def overdue(self, ids: Iterable[str], now: datetime, free: int = 0, own_due: datetime | None = None) -> bool:
        """Whether this student's time is up, their `free` days included. Without a due date, it is."""
        due = self.due_for(ids, own_due)
        return not due or self._days_late(due, now) > free

    def lateness(
        self,
        ids: Iterable[str],
        submitted: datetime | None,
        score: Fraction,
        points: Fraction,
        own_due: datetime | None = None,
        free: int = 0,
    ) -> Lateness:
        """What lateness costs a `score` out of `points`, with so many `free` days left.

        Without a time or a due date, it costs nothing.
        """
        due = self.due_for(ids, own_due)
        if not due or not submitted or not (days := self._days_late(due, submitted)):
            return Lateness(due)
        when = show_time(submitted.astimezone(due.tzinfo))
        reason = f"{count(days, 'day')} late: submitted {when}, due {show_time(due)}."
        if not self.penalty_per_day:
            return Lateness(due, days, reason=reason)
        if used := min(free, days):
            reason += f" That used {count(used, 'free late day')}, which leaves {free - used}."
        if used == days:
            return Lateness(due, days, reason=reason)
        score = max(score, Fraction())
        whole = score if self.percent_of == "earned" else points
        penalty, rule = (days - used) * self.penalty_per_day.of(whole), f"{self.penalty_per_day} a day"
        if self.max_penalty:
            penalty, rule = min(penalty, self.max_penalty.of(whole)), f"{rule}, and {self.max_penalty} at most"
        return Lateness(due, days, min(penalty, score), f"{reason} The penalty is {rule}.")

    def _days_late(self, due: datetime, submitted: datetime) -> int:
        """Days end at the due date's time on the clock, so one that a clock change falls in has 23 or 25 hours."""
        arrived = submitted.astimezone(timezone.utc) - self.grace.value
        days = max(0, (arrived - _instant(due)).days - 1)
        while arrived > _instant(due + timedelta(days=days)):
            days += 1
        return days


def _instant(time: datetime) -> datetime:
    """Of a time that the clocks show twice, the later."""
    return max(time.replace(fold=fold).astimezone(timezone.utc) for fold in (0, 1))
