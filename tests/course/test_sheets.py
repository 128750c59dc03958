"""A marks sheet is a view: old copies undo nothing, and two changes to one mark are never guessed between."""

import pytest
from classes import HALF, REPORT, RIGHT, SUMS, Class, hand_in, table


def typed(text, student, mark):
    """The sheet with this in the student's first column of marks."""
    rows = [line.split(",") for line in text.splitlines()]
    return "".join(",".join([*row[:3], mark, *row[4:]] if row[0] == student else row) + "\n" for row in rows)


@pytest.fixture
def sheet(course):
    course.assignment(SUMS + REPORT)
    hand_in(course, sam=RIGHT, kim=HALF)
    return Class(course, "work").folder / "marks/sums.csv"


def test_an_old_copy_undoes_nothing_and_a_clash_gives_both_values(course, sheet):
    old = sheet.read_text()
    sheet.write_text(typed(old, "sam", "4"))
    assert Class(course).totals == {"sam": "14", "kim": ""}
    sheet.write_text(typed(old, "kim", "2"))
    assert Class(course).totals == {"sam": "14", "kim": "6"}
    sheet.write_text(typed(old, "sam", "3"))
    assert "is '4' there and '3' here" in Class(course, status=2).text
    sheet.write_text(typed(old, "sam", "3").replace(",r0", ",mine"))
    assert Class(course).totals == {"sam": "13", "kim": "6"}
    sheet.write_text(typed(old, "sam", "4"))
    run = Class(course)
    assert run.totals == {"sam": "13", "kim": "6"} and "The later '3' stands" in run.text
    sheet.unlink()
    assert Class(course).totals == {"sam": "13", "kim": "6"}
    sheet.write_text(typed(sheet.read_text(), "kim", ""))
    assert Class(course).totals == {"sam": "13", "kim": ""}


def test_markers_own_copies(course, sheet):
    old, ann, bo = sheet.read_text(), sheet.with_name("sums-ann.csv"), sheet.with_name("bo.csv")
    ann.write_text(typed(old, "sam", "4"))
    bo.write_text(typed(typed(old, "kim", "1"), "sam", "2"))
    text = Class(course, status=2).text
    assert "bo.csv" in text and "sums-ann.csv" in text and "is '2' there and '4' here" in text
    bo.write_text(typed(old, "kim", "1"))
    assert Class(course).totals == {"sam": "14", "kim": "5"}
    ann.write_text(typed(old, "sam", "4.5"))
    sheet.write_text(typed(sheet.read_text(), "kim", "3"))
    assert Class(course).totals == Class(course).totals == {"sam": "14.5", "kim": "7"}


def test_a_sheet_goes_with_its_marks_into_another_folder(course, sheet):
    sheet.write_text(typed(sheet.read_text(), "sam", "4"))
    Class(course)
    assert Class(course, "work", "--marks", sheet.parent, output="other").totals["sam"] == "14"
    assert Class(course).totals["sam"] == "14"


def test_a_mark_on_other_work_is_flagged_until_it_is_given_again(course, sheet):
    sheet.write_text(typed(sheet.read_text(), "sam", "4"))
    hand_in(course, sam=HALF)  # it arrives in the same run as the mark, which was for the work before it
    run = Class(course, "work")
    assert run.totals["sam"] == "8" and "changed since this was marked" in run.rows["sam"]["notes"]
    sheet.write_text(typed(sheet.read_text(), "sam", "3"))
    assert Class(course).rows["sam"]["notes"] == ""


def test_criteria_and_a_student_with_no_upload(course):
    course.assignment(SUMS + "- {name: Report, rubric: [{title: Method, points: 3}, {title: Plot, points: 2}]}")
    hand_in(course, sam=RIGHT, kim=RIGHT)
    marks = "student,q/Report,q/Report: Method,q/Report: Plot\nsam,,2,1.5\nkim,,2,\nivy,4,,\n"
    course.write({"roster.csv": "id\nsam\nkim\nivy\nlee\n", "results/marks/sums.csv": marks})
    run = Class(course, "work", "--roster", "roster.csv")
    assert run.totals == {"sam": "13.5", "kim": "", "ivy": "4", "lee": ""}
    assert [row["student"] for row in table(run.folder / "marks/sums.csv")] == ["sam", "kim", "ivy", "lee"]
