"""course.yaml: the late policy, what is released when, and the seed."""

from datetime import datetime
from fractions import Fraction

import pytest

from autograder.course.seed import course_seed
from autograder.course.settings import find_course
from autograder.errors import UsageError
from autograder.formats.times import read_time
from autograder.grading.result import fingerprint


def course_with(folder, policy, top="time_zone: America/New_York"):
    (folder / "course.yaml").write_text(f"{top}\nassignments:\n  hw: {{{policy}}}\n")
    return find_course(folder)


def lateness(folder, policy, submitted, ids=("0042",), own_due=None):
    policy = course_with(folder, policy).policy("hw")
    return policy.lateness(ids, submitted and read_time(submitted), Fraction(80), Fraction(100), own_due)


# New York's clocks go forward on 9 March 2031 and back on 2 November.
@pytest.mark.parametrize(
    ("policy", "submitted", "days"),
    [
        ("due: 2031-03-08 23:59", "2031-03-09 04:59:00 Z", 0),
        ("due: 2031-03-08 23:59", "2031-03-09 04:59:01 Z", 1),
        ("due: 2031-03-08 23:59", "2031-03-09 23:59 -04:00", 1),
        ("due: 2031-03-08 23:59", "2031-03-10 00:30 -04:00", 2),
        ("due: 2031-11-01 23:59", "2031-11-02 23:30 -05:00", 1),
        ("due: 2031-11-02 01:30", "2031-11-02 01:15 -05:00", 0),
        ("due: 2031-03-04", "2031-03-04 23:59:59 -05:00", 0),
        ("due: 2031-03-04 17:00, grace: 15 minutes", "2031-03-04 17:15 -05:00", 0),
        ("due: 2031-03-04 17:00, grace: 15m", "2031-03-04 17:16 -05:00", 1),
        ("due: 2031-03-08 17:00, extensions: {0042: 2 days}", "2031-03-10 17:00 -04:00", 0),
        ("due: 2031-03-08 17:00, extensions: {0042: 2 days}", "2031-03-10 17:01 -04:00", 1),
        ("due: 2031-03-08 17:00, extensions: {42: 2 days}", "2031-03-10 17:00 -04:00", 2),
        ("due: 2031-03-08 17:00, extensions: {0042: 2031-03-20}", "2031-03-19 17:00 -04:00", 0),
        ("due: 2031-03-08 17:00", None, 0),
        ("grace: 0", "2031-03-19 17:00 -04:00", 0),
    ],
)
def test_days_late(tmp_path, policy, submitted, days):
    assert lateness(tmp_path, policy, submitted).days == days


@pytest.mark.parametrize(
    ("policy", "penalty"),
    [
        ("", 0),
        ("penalty_per_day: 10%", 24),
        ("penalty_per_day: 10%, percent_of: possible", 30),
        ("penalty_per_day: 2.5 points", Fraction(15, 2)),
        ("penalty_per_day: 10%, max_penalty: 25%", 20),
        ("penalty_per_day: 50 points", 80),
    ],
)
def test_penalty(tmp_path, policy, penalty):
    assert lateness(tmp_path, f"due: 2031-03-01 12:00, {policy}", "2031-03-04 09:00 -05:00").penalty == penalty


def test_the_later_of_the_platforms_date_and_the_courses_counts(tmp_path):
    own = read_time("2031-03-06 12:00 Z")
    assert lateness(tmp_path, "due: 2031-03-01", "2031-03-05 12:00 Z", own_due=own)[:2] == (own, 0)
    assert lateness(tmp_path, "due: 2031-03-09", "2031-03-08 12:00 Z", own_due=own).days == 0


@pytest.mark.parametrize(
    "text",
    [
        "2031-03-04T21:15",
        "2031/3/4 9:15pm",
        "04.03.2031 21:15",
        "Tuesday, 4 March 2031, 9:15 PM",
        "Mar 4, 2031 at 21:15:00",
    ],
)
def test_spellings_of_a_time(text):
    assert read_time(text) == datetime(2031, 3, 4, 21, 15)


@pytest.mark.parametrize(
    ("policy", "top", "message"),
    [
        ("due: 2031-03-04 23:59", "", "time_zone"),
        ("due: 03/04/2031 23:59", "time_zone: UTC", "year first"),
        ("due: 2031-02-30", "time_zone: UTC", "not a date"),
        ("", "time_zone: Eastern", "not a time zone"),
        ("penalty_per_day: 10", "", "10% or 2 points"),
        ("grace: 15", "", "Give its unit"),
        ("extensions: {sam: 2 days}", "", "needs `due`"),
    ],
)
def test_what_would_be_a_guess_is_refused(tmp_path, policy, top, message):
    with pytest.raises(UsageError, match=rf"course.yaml:\d+:\d+: .*{message}"):
        course_with(tmp_path, policy, top)


@pytest.mark.parametrize(
    ("policy", "released"),
    [
        ("due: 2001-01-01", True),
        ("due: 2999-01-01", False),
        ("due: 2001-01-01, extensions: {sam: 2999-01-01}", False),
        ("", False),
    ],
)
def test_after_due_date_waits_for_the_last_extension(tmp_path, policy, released):
    assert ("after_due_date" in course_with(tmp_path, policy).released("hw")) == released


@pytest.mark.parametrize(
    "text",
    [
        "# Ours\nassignments:\n  hw:\n    published: true  # at last",
        "\ufeff---\r\n  assignments:\r\n    hw: {published: true}\r\n...\r\n",
        '{"assignments": {"hw": {"published": true}}}',
        "assignments: {hw: {published: true}}\nseed_fingerprint:\n",
    ],
)
def test_a_first_run_keeps_what_staff_wrote(tmp_path, text):
    (tmp_path / "course.yaml").write_bytes(text.encode())
    seed = course_seed(find_course(tmp_path), print)
    course = find_course(tmp_path)
    assert course.policy("hw").published
    assert course.settings.seed_fingerprint == fingerprint(seed) == fingerprint(course_seed(course, print))
    assert (tmp_path / "course.yaml").read_text().count("#") == text.count("#")


def test_a_missing_or_different_seed_is_an_error(tmp_path):
    course_seed(find_course(tmp_path), print)
    (tmp_path / "course.seed").write_text("7")
    with pytest.raises(UsageError, match="is not the seed"):
        course_seed(find_course(tmp_path), print)
    (tmp_path / "course.seed").unlink()
    with pytest.raises(UsageError, match="is missing"):
        course_seed(find_course(tmp_path), print)
