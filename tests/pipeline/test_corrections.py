"""What goes wrong in a term, and is put right. Every student here is invented."""

import pytest
from classes import HALF, LATE, REPORT, RIGHT, SUMS, Class, hand_in, table

CANVAS = 'Student,ID,Section,%s (7)\n    Points Possible,,,10\n"Lee, Sam",5120,A,\n'
WORKSHEET = (
    "Identifier,Full name,Status,Grade,Maximum Grade,Last modified (submission)\n"
    'Participant 11,Sam Lee,"%s",,10.00,"%s"\n'
)
MOODLE = "Sam Lee_11_assignsubmission_file/solution.py"


@pytest.fixture(autouse=True)
def sums(course):
    course.assignment(SUMS)


def second_assignment(course):
    spec = (course.folder / "assignments/sums/spec.yaml").read_text()
    course.write({"assignments/more/spec.yaml": spec.replace("solution", "more").replace("Sums", "More")})


def test_last_weeks_file_in_a_download_replaces_nothing_nor_takes_its_column(course):
    second_assignment(course)
    course.write({"a/leesam_5120_1_solution.py": HALF, "export.csv": CANVAS % "Sums"})
    course.write({"b/leesam_5120_2_solution.py": RIGHT, "b/leesam_5120_3_more.py": RIGHT})
    Class(course, "a", assignment=None)
    row = Class(course, "b", assignment=None).rows["5120"]
    assert (row["sums"], row["more"]) == ("4", "10") and "give it with -a" in row["notes"]
    run = Class(course, "--gradebook", "export.csv", assignment="more")
    filled = table(run.folder / "upload/export.csv")[1]
    assert (filled["Sums (7)"], filled["More"]) == ("", "10")


def test_a_worksheet_for_another_assignment_is_left_alone(course):
    second_assignment(course)
    course.write({f"a/{MOODLE}": HALF, f"b/{MOODLE}".replace("solution", "more"): RIGHT})
    course.write({"Grades-sums-3.csv": WORKSHEET % ("Submitted", "-")})
    Class(course, "a")
    run = Class(course, "b", "--gradebook", "Grades-sums-3.csv", assignment="more")
    assert table(run.folder / "upload/Grades-sums-3.csv")[0]["Grade"] == ""


def test_a_corrected_roster_gives_work_to_its_owner(course):
    course.write({"a/leesam_5120_1_solution.py": RIGHT, "a/ngeve_5121_2_solution.py": HALF})
    for sam, eve, totals in ((5121, 5120, ["4", "10"]), (5120, 5121, ["10", "4"])):
        course.write({"all.csv": f"id,name,canvas id\n1,Sam Lee,{sam}\n2,Eve Ng,{eve}\n"})
        assert list(Class(course, "a", "--roster", "all.csv").totals.values()) == totals


def test_a_group_stays_one_without_the_roster_and_a_leaver_is_flagged(course):
    roster = "id,name,canvas id,group\na,Ann Ash,5120,Red\nb,Bo Birch,5121,%s\n"
    course.write({"a/red_5120_1_solution.py": HALF, "b/red_5120_2_solution.py": RIGHT, "all.csv": roster % "Red"})
    Class(course, "a", "--roster", "all.csv")
    assert Class(course, "b").totals == {"a": "10", "b": "10"}
    course.write({"all.csv": roster % "Blue"})
    assert "no longer has this student" in Class(course, "b", "--roster", "all.csv").rows["b"]["notes"]


def test_a_worksheets_time_is_that_of_the_newest_version(course):
    course.write({"course.yaml": LATE, f"a/{MOODLE}": HALF, f"b/{MOODLE}": RIGHT, f"c/{MOODLE}": RIGHT + "#"})
    for source, day in (("a", 4), ("b", 6)):
        course.write({"sheet.csv": WORKSHEET % ("Submitted", f"{day} March 2031, 8:00 PM")})
        run = Class(course, source, "--gradebook", "sheet.csv")
    assert run.totals == {"11": "8"}
    assert Class(course, "--restore", "11@1", "--gradebook", "sheet.csv").totals == {"11": "4"}
    assert Class(course, "c").totals == {"11": ""}


def test_a_typed_time_does_not_pass_to_later_work(course):
    course.write(
        {
            "course.yaml": LATE,
            "a/leesam_LATE_5120_1_solution.py": RIGHT,
            "b/leesam_LATE_5120_2_solution.py": RIGHT + "#",
        }
    )
    Class(course, "a")
    course.write({"results/marks/sums-ann.csv": "student,submitted\n5120,2031-03-05T10:00\n"})
    assert Class(course).totals == {"5120": "9"} and Class(course, "b").totals == {"5120": ""}


def test_no_zero_while_moodles_or_a_partners_extension_runs(course):
    policy = "{due: 2001-01-01, zero_if_missing: true, extensions: {a: 2999-01-01}}"
    course.write({"course.yaml": f"time_zone: UTC\nroster: all.csv\nassignments: {{sums: {policy}}}"})
    course.write({"all.csv": "id,name,group\na,Ann Ash,Red\nb,Bo Birch,Red\nc,Sam Lee,\nd,Di Dale,\ne,Ed Elm,\n"})
    course.write({"sheet.csv": WORKSHEET % ("No submission - Extension granted until: 5 March 2999, 11:59 PM", "-")})
    hand_in(course, e=RIGHT)
    Class(course, "work", "--gradebook", "sheet.csv")
    assert Class(course).totals == {"a": "", "b": "", "c": "", "d": "0", "e": "10"}


def test_a_marker_can_take_a_mark_back_in_their_own_copy(course):
    course.assignment(SUMS + REPORT)
    hand_in(course, sam=RIGHT)
    sheet = "student,q/Report (out of 5),revision\nsam,%s\n"
    course.write({"results/marks/sums-ann.csv": sheet % "3,r0"})
    assert Class(course, "work").totals == {"sam": "13"}
    course.write({"results/marks/sums-ann.csv": sheet % ",r0"})
    assert "as in an old copy" in Class(course, status=2).text
    course.write({"results/marks/sums-ann.csv": sheet % ",mine"})
    assert Class(course).totals == {"sam": ""}


def test_a_reason_waits_for_the_total(course):
    course.assignment(SUMS.replace("points: 6", "points: 6, visibility: after_published"))
    hand_in(course, sam=HALF)
    course.write({"results/marks/sums-ann.csv": "student,adjustment,reason\nsam,0,Negative still fails\n"})
    run = Class(course, "work")
    assert "still fails" in run.read("sam", "staff.html") and "still fails" not in run.read("sam")


def test_an_old_download_does_not_make_work_late_again(course):
    course.write({"course.yaml": LATE, "a/leesam_LATE_5120_1_solution.py": RIGHT, "b/leesam_5120_1_solution.py": RIGHT})
    assert [Class(course, source).totals["5120"] for source in "aba"] == ["", "10", "10"]


def test_a_renamed_assignment_is_pointed_out(course):
    hand_in(course, sam=RIGHT)
    Class(course, "work")
    (course.folder / "assignments/sums").rename(course.folder / "assignments/adding")
    assert "sums counts in the total" in Class(course, "work", assignment="adding").text
