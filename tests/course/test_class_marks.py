"""The marks sheet, the gradebook and what goes back to students."""

import pytest
from classes import HALF, LATE, REPORT, RIGHT, SUMS, Class, hand_in, table

HEADER = "student,name,report,q/Report (out of 5),q/Report comment,adjustment,reason,submitted\n"


def test_marks_are_merged_and_never_overwritten(course):
    course.assignment(SUMS + REPORT)
    course.write({"course.yaml": LATE})
    hand_in(course, **{"0042": RIGHT, "42": HALF, "sam": RIGHT})
    run = Class(course, "work")
    sheet = run.folder / "marks/sums.csv"
    assert set(run.totals.values()) == {""} and sheet.read_text().startswith(HEADER.replace("\n", ",revision\n"))

    typed = (  # as a spreadsheet saves it: sorted, with semicolons, and without the id's zeros
        "\ufeff" + HEADER.replace(",", ";") + "42;;42/sums/staff.html;0;;+1;Regraded;2031-03-05 10:00\r\n;;;;;;;\r\n"
        '42;;0042/sums/staff.html;3,5;"Très <b>clear</b>;\nbut short";;;\r\nsam;;sam/sums/staff.html;;;;;'
    ).encode()
    sheet.write_bytes(typed)
    hand_in(course, kim=RIGHT)
    run = Class(course, "work")
    assert run.totals == {"0042": "13.5", "42": "4.6", "kim": "", "sam": ""} and run.ran == 0
    assert "Très &lt;b&gt;clear" in (run.folder / "outbox/sums/0042.html").read_text(encoding="utf-8")
    assert "Regraded" in run.read("42") and run.results("0042")["score"] == 13.5
    rows = [list(row.values())[:-1] for row in table(sheet, ";")]
    assert rows == [
        ["42", "", "42/sums/staff.html", "0", "", "+1", "Regraded", "2031-03-05 10:00"],
        ["42", "", "0042/sums/staff.html", "3,5", "Très <b>clear</b>;\nbut short", "", "", ""],
        *([name, "", f"{name}/sums/staff.html", "", "", "", "", ""] for name in ("sam", "kim")),
    ]

    before = table(sheet, ";")
    course.assignment(SUMS + REPORT + REPORT.replace("Report", "Style"))
    assert Class(course, "work").totals["0042"] == ""
    added = {"q/Style (out of 5)": "", "q/Style comment": ""}
    assert table(sheet, ";") == [row | added for row in before if row["student"]]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("sam,,,5.5,,,,", "from 0 to 5, not '5.5'"),
        ("sam,,,-1,,,,", "from 0 to 5"),
        ("sam,,,nan,,,,", "from 0 to 5"),
        ("sam,,,4,,2,,", "needs its reason"),
        ("sam,,,4,,,,03/04/2031", "year first"),
        ("kim,,,4,,,,", "other marks on line 2"),
    ],
)
def test_a_bad_mark_names_its_row(course, row, message):
    course.assignment(SUMS + REPORT)
    hand_in(course, sam=RIGHT, kim=RIGHT)
    course.write({"marks/sums.csv": f"{HEADER}kim,,,1,,,,\n{row}\n"})
    text = Class(course, "work", "--marks", "marks", status=2).text
    assert f"sums.csv:3: {row[:3]}" in text and message in text


def test_marks_that_do_not_count_are_pointed_out(course):
    course.assignment(SUMS + REPORT)
    hand_in(course, sam=RIGHT)
    course.write({"results/marks/sums.csv": "student,q/Essay (out of 5),q/Report\nsam,4,\nsma,,3\n"})
    run = Class(course, "work")
    assert "'q/Essay (out of 5)' is for no test" in run.text and "sums.csv:3: sma matches no one" in run.text


def test_the_gradebook_gathers_assignments_and_leaves_errors_blank(course):
    course.assignment(SUMS)
    course.assignment(SUMS + "- {name: Why, written: WHY}", name="more")
    hand_in(course, sam=RIGHT + "WHY = '=cmd()'", kim=HALF)
    Class(course, "work")
    run = Class(course, "work", assignment="more")
    assert list(run.rows["sam"].values())[2:5] == ["11", "10", "21"] and run.totals["kim"] == "8"
    assert [(row["student"], row["answer"]) for row in table(run.folder / "answers.csv")] == [("sam", "'=cmd()")]
    course.write({"assignments/more/plugin.py": "1 / 0"})
    run = Class(course, "work", assignment="more", status=1)
    assert list(run.rows["sam"].values())[2:5] == ["", "10", ""] and "ZeroDivisionError" in run.rows["sam"]["notes"]


def test_the_outbox_holds_only_what_is_released(course):
    course.assignment(SUMS.replace("name: Negative", "name: Negative, visibility: after_published"))
    hand_in(course, sam=HALF, kim=RIGHT)
    for published in (False, True, False):
        course.write({"course.yaml": f"assignments: {{sums: {{published: {published}}}}}"})
        run = Class(course, "work")
        sent = (run.folder / "outbox/sums/sam.html").read_text(encoding="utf-8")
        assert ("Negative" in sent) == published and "add(-1" not in sent and sent == run.read("sam")
    run = Class(course, "work", "--remove", "kim")
    assert [path.name for path in run.folder.glob("outbox/*/*")] == ["sam.html"] and not (run.folder / "kim").exists()
    assert "kim  sums  10 -> no submission" in run.text


def test_marks_keep_their_share_when_a_test_is_reweighted(course):
    course.assignment(SUMS + REPORT.replace("5", "10"))
    hand_in(course, sam=RIGHT, kim=RIGHT)
    course.write({"results/marks/sums.csv": f"{HEADER}sam,,,5,,,,\nkim,,,2,,,,\n"})
    run = Class(course, "work")
    assert run.totals == {"sam": "20", "kim": "14"} and "scaled to the 10" in run.text
    course.write({"results/marks/sums.csv": f"{HEADER.replace('5', '10')}sam,,,5,,,,\nkim,,,2,,,,\n"})
    assert Class(course, "work").totals == {"sam": "15", "kim": "12"}


def test_an_extension_granted_afterwards_goes_to_one_student(course):
    course.assignment(SUMS)
    hand_in(course, **{"0042": RIGHT, "42": RIGHT})
    times = "student,submitted\n0042,2031-03-06T10:00\n42,2031-03-06T10:00\n"
    roster = "id,name\n0042,Wei Li\n42,Wei Li\n"
    course.write({"course.yaml": LATE, "roster.csv": roster, "results/marks/sums.csv": times})
    assert Class(course, "work", "--roster", "roster.csv").totals == {"0042": "8", "42": "8"}
    course.write({"course.yaml": LATE + "    extensions: {Wei Li: 2 days}"})
    assert "could be for 0042 or 42" in Class(course, "work", "--roster", "roster.csv", status=2).text
    course.write({"course.yaml": LATE + "    extensions: {0042: 2 days}"})
    run = Class(course, "work", "--roster", "roster.csv")
    assert run.totals == {"0042": "10", "42": "8"} and run.ran == 0 and "0042  sums  8 -> 10" in run.text
