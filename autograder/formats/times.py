"""Dates, times and lengths of time, as people and learning platforms write them."""

import re
from datetime import datetime, timedelta, timezone, tzinfo

_MONTHS = ["january", "february", "march", "april", "may", "june", "july", "august", "september", "october"]
_MONTHS += ["november", "december"]
# Moodle writes times in the site's language: German, French, Spanish, Italian, Portuguese and Dutch are read too.
_OTHER_MONTHS = (
    "januar jänner janvier enero gennaio janeiro januari",
    "februar février febrero febbraio fevereiro februari",
    "märz mars marzo março maart",
    "avril abril aprile",
    "mai mayo maggio maio mei",
    "juni juin junio giugno junho",
    "juli juillet julio luglio julho",
    "août agosto augustus",
    "septembre septiembre settembre setembro",
    "oktober octobre octubre ottobre outubro",
    "novembre noviembre novembro",
    "dezember décembre diciembre dicembre dezembro",
)
_NAMES = {name: month for month, names in enumerate(_OTHER_MONTHS, 1) for name in names.split()}
_WEEKDAY = r"(?:[^\W\d_]{2,12}(?:-feira)?\.?,? )??"
_DAY, _MONTH, _YEAR = r"(?P<day>\d\d?)(?:st|nd|rd|th)?", r"(?P<month>[^\W\d_]{3,10})\.?", r"(?P<year>\d{4})"
_DATES = (
    rf"{_YEAR}[-/.](?P<month>\d\d?)[-/.]{_DAY}",
    rf"{_DAY}\.(?P<month>\d\d?)\.{_YEAR}",
    rf"{_DAY}\.?[ -](?:de )?{_MONTH},?[ -](?:de )?{_YEAR}",
    rf"{_MONTH} {_DAY},? {_YEAR}",
)
_CLOCK = (
    r"(?:(?:t|,? (?:at )?)(?P<hour>\d\d?)(?::(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,](?P<part>\d+))?)?)?"
    r" ?(?P<half>[ap]m)? ?(?P<zone>z|utc|gmt|(?P<sign>[-+])(?P<hours>\d\d):?(?P<minutes>[0-5]\d)?)?)?"
)
_SPAN = r"(\d{1,6}(?:\.\d+)?) ?(w(?:eeks?)?|d(?:ays?)?|h(?:ours?|rs?)?|m(?:inutes?|ins?)?|s(?:econds?|ecs?)?),? ?"
_SECONDS = {"w": 604_800, "d": 86_400, "h": 3600, "m": 60, "s": 1}


def read_time(text: str) -> datetime:
    """A time, with its offset if the text gives one. A date alone is that day's end. Raises ValueError."""
    plain = " ".join(text.lower().split())
    found = next(filter(None, (re.fullmatch(_WEEKDAY + date + _CLOCK, plain) for date in _DATES)), None)
    try:
        if not found or (found["half"] and not 1 <= int(found["hour"]) <= 12) or not "1970" <= found["year"] < "3000":
            raise ValueError
        day = datetime(int(found["year"]), _month(found["month"]), int(found["day"]))
        if not found["hour"]:
            return day.replace(hour=23, minute=59, second=59, microsecond=999_999)
        hour, minute, second, hours, minutes = (
            int(found[name] or 0) for name in ("hour", "minute", "second", "hours", "minutes")
        )
        if found["half"]:
            hour = hour % 12 + 12 * (found["half"] == "pm")
        if (hour, minute, second) == (24, 0, 0):
            day, hour = day + timedelta(days=1), 0
        offset = timedelta(hours=hours, minutes=minutes) * (-1 if found["sign"] == "-" else 1)
        micro = int((found["part"] or "").ljust(6, "0")[:6])
        zone = timezone(offset) if found["zone"] else None
        return day.replace(hour=hour, minute=minute, second=second, microsecond=micro, tzinfo=zone)
    except ValueError:
        raise ValueError(f"'{text[:60]}' is not a date and time. Write it year first, as 2031-03-04T23:59") from None


def _month(name: str) -> int:
    """Raises ValueError. The whole word must fit, since Finnish's `marraskuu` is not March."""
    if name.isdigit():
        return int(name)
    english = [month for month, whole in enumerate(_MONTHS, 1) if whole.startswith(name)]
    (month,) = [_NAMES[name]] if name in _NAMES else english
    return month


def read_span(text: str) -> timedelta:
    """`15 minutes`, `2d` or `1 day 12 hours`. Raises ValueError."""
    plain = " ".join(text.lower().split()).removeprefix("+")
    if plain != "0" and not (len(plain) < 60 and re.fullmatch(f"(?:{_SPAN})+", plain)):
        raise ValueError(f"'{text[:60]}' is not a length of time. Give its unit, as in 15 minutes or 2 days")
    span = timedelta(seconds=sum(float(amount) * _SECONDS[unit[0]] for amount, unit in re.findall(_SPAN, plain)))
    if span.days > 3650:
        raise ValueError(f"'{text}' is more than ten years")
    return span


def read_zone(name: str) -> tzinfo:
    """Raises ValueError."""
    import zoneinfo

    if name.upper() == "UTC":
        return timezone.utc
    try:
        return zoneinfo.ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        if known := {zone.lower(): zone for zone in zoneinfo.available_timezones()}.get(name.lower().replace(" ", "_")):
            return zoneinfo.ZoneInfo(known)
        raise ValueError(f"'{name}' is not a time zone. Name one by its city, as America/New_York") from None


def show_time(time: datetime) -> str:
    return time.strftime("%Y-%m-%d %H:%M:%S %Z").strip()
