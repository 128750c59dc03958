"""`class` on folders, and on downloads from Canvas, Moodle and Gradescope."""

import pytest
import yaml
from classes import HALF, LATE, REPORT, RIGHT, SUMS, WRONG, Class, hand_in, table, tarred, zipped

CANVAS_EXPORT = """\
Student,ID,SIS User ID,SIS Login ID,Section,Lab 1 (3306),Sums (3307),Current Score
    Points Possible,,,,,5.00,20.00,(read only)
"Quill, Mira",5120,00417,mquill,A,4.00,,80
"Okafor, Ben",5121,417,bokafor,A,3.00,1.00,60
"Sato, Yui",5122,00419,ysato,B,2.00,EX,40
"Vane, Tom",5123,00420,tvane,B,,,
"""


def download(course, files, as_zip):
    if as_zip:
        return course.write({"download.zip": zipped(files)}) / "download.zip"
    return course.write(files, "download")


def test_faulty_entries_get_their_own_rows(course):
    course.assignment(SUMS)
    whole = zipped({"wrapper/Solution.py": RIGHT, "__MACOSX/._Solution.py": "x"})
    files = {"cut.zip": whole[:60], "zipper.zip": whole, "lone.py": RIGHT, "README.md": "notes", ".DS_Store": "x"}
    course.write(files, "work")
    hand_in(course, **{"0042": RIGHT, "42": HALF, "=1+1": WRONG, "marks": RIGHT, "crash": "import os; os._exit(0)"})
    (course.folder / "work/empty").mkdir()
    run = Class(course, "work")
    expected = {
        "0042": 10,
        "42": 4,
        "'=1+1": 0,
        "marks": 10,
        "crash": 0,
        "cut": 0,
        "empty": 0,
        "lone": 10,
        "zipper": 10,
    }
    assert run.totals == {student: str(score) for student, score in expected.items()}
    assert "damaged" in run.rows["cut"]["notes"] and "empty" in run.rows["empty"]["notes"]
    assert len(list(run.folder.rglob("results.json"))) == len(list(run.folder.glob("outbox/sums/*"))) == 9


def test_two_entries_of_one_student_are_not_guessed_between(course):
    course.assignment(SUMS)
    hand_in(course, sam=RIGHT, kim=WRONG)
    course.write({"work/sam.zip": zipped({"solution.py": HALF}), "again/kim/solution.py": RIGHT})
    run = Class(course, "work", "again")
    assert run.totals == {"sam": "", "kim": "10"}
    assert "sam.zip" in run.rows["sam"]["notes"] and "The later was graded" in run.rows["kim"]["notes"]


@pytest.mark.parametrize("as_zip", [False, True])
def test_canvas(course, as_zip):
    course.assignment(SUMS)
    files = {
        "quillmira_LATE_5120_88341_solution-1.py": "from utils import add",
        "quillmira_LATE_5120_88342_utils-3.py": RIGHT,
        "okaforben_5121_88350_solution.py": RIGHT,
        "okaforben_5121_88399_solution-0c9d3a52-1b2c-4d5e-8f70-a1b2c3d4e5f6.py": HALF,
        "okaforben_5121_88351_2031_03_notes.txt": "",
        "team_7_5122_88360_work-2.zip": zipped({"x/solution.py": RIGHT}),
        "müllerjo_5124_text.html": "<p>soon</p>",
    }
    course.write({"course.yaml": LATE, "export.csv": CANVAS_EXPORT})
    run = Class(course, download(course, files, as_zip), "--gradebook", "export.csv")
    assert run.totals == {"5120": "", "5121": "4", "5122": "10", "5123": "", "5124": "0"}
    assert "no grade until" in run.rows["5120"]["notes"] and run.rows["5123"]["notes"] == "No submission."
    assert "Not on the roster: 5124" in run.text and "scaled" in run.text
    assert (run.folder / "upload/export.csv").read_text() == CANVAS_EXPORT and "5121 (1.00, ours 8)" in run.text
    course.write({"results/marks/sums.csv": "student,submitted\n5120,2031-03-04T10:00\n"})
    run = Class(course, "--gradebook", "export.csv", "--overwrite")
    filled = CANVAS_EXPORT.replace("4.00,,80", "4.00,20,80").replace("3.00,1.00", "3.00,8")
    assert (run.folder / "upload/export.csv").read_text() == filled
    course.assignment(SUMS.replace("points: 4", "points: 3"))
    assert not list(Class(course, download(course, files, as_zip)).folder.glob("upload/*"))


def test_a_canvas_column_with_grades_is_never_taken_on_a_guess(course):
    course.assignment(SUMS)
    export = "Student;ID;Section;Lab 2 (7)\r\nPoints Possible;;;5,00\r\nQuill, Mira;5120;A;1,50\r\n"
    course.write({"work/quillmira_5120_1234_solution.py": HALF, "export.csv": b"\xef\xbb\xbf" + export.encode()})
    row = table(Class(course, "work", "--gradebook", "export.csv").folder / "upload/export.csv", ";")[1]
    assert (row["Lab 2 (7)"], row["Sums"]) == ("1,50", "4")
    course.write({"course.yaml": "assignments: {sums: {lms_column: Lab 2}}"})
    row = table(Class(course, "work", "--gradebook", "export.csv", "--overwrite").folder / "upload/export.csv", ";")[1]
    assert row["Lab 2 (7)"] == "2" and "Sums" not in row


@pytest.mark.parametrize(
    ("as_zip", "header", "word"),
    [
        (
            True,
            "Identifier,Full name,Email address,Status,Grade,Maximum Grade,Grade can be changed,"
            "Last modified (submission),Last modified (grade),Feedback comments",
            "Participant ",
        ),
        (
            False,
            "ID,Vollständiger Name,E-Mail-Adresse,Status,Bewertung,Bestwertung,Bewertung kann geändert werden,"
            "Zuletzt geändert (Abgabe),Zuletzt geändert (Bewertung),Feedback als Kommentar",
            "Teilnehmer/in",
        ),
    ],
)
def test_moodle(course, as_zip, header, word):
    course.assignment(SUMS)
    files = {
        "Mira Quill_9042_assignsubmission_file/solution.py": RIGHT,
        "Mira Quill_9042_assignsubmission_onlinetext/onlinetext.html": "Sorry",
        "Ben Okafor_9043_assignsubmission_file_/solution.py": HALF,
        "Yui Sato_9044_assignsubmission_file_solution.py": RIGHT,
    }
    sheet = f"""{header}
{word}9042,Mira Quill,mira@example.edu,Submitted,,10.00,Yes,"Thursday, 6 March 2031, 9:15 AM",-,
{word}9043,Ben Okafor,ben@example.edu,Submitted,,10.00,Yes,"Tuesday, 4 March 2031, 11:59 PM",-,
{word}9044,Yui Sato,yui@example.edu,Submitted,,10.00,Yes,"Samstag, 8. März 2031, 10:00",-,
{word}9045,Tom Vane,tom@example.edu,No submission,,10.00,Yes,-,-,
"""
    course.write({"course.yaml": LATE, "sheet.csv": sheet})
    run = Class(course, download(course, files, as_zip), "--gradebook", "sheet.csv")
    assert run.totals == {"9042": "8", "9043": "4", "9044": "6", "9045": ""}
    rows = [list(row.values()) for row in table(run.folder / "upload/sheet.csv")]
    assert [(row[0], row[4], row[8]) for row in rows] == [(word + key, total, "-") for key, total in run.totals.items()]


METADATA = """\
---
submission_7001:
  :submitters:
  - :name: Mira Quill
    :sid: 00417
    :email: mira@example.edu
  - :name: Ben Okafor
    :sid: '417'
    :email: ben@example.edu
  :created_at: 2031-03-05 05:15:09.123456000 Z
  :history:
  - :id: 7009
    :submitters: []
    :created_at: 2031-03-09 05:15:09.123456000 Z
...
submission_7002:
  :submitters:
  - :name: Yui Sato
    :sid:
    :email: yui@example.edu
  :created_at: 2031-03-07 05:15:09.000000000 Z
  :results:
    extra_data: {attempt: 7002, due_date: '2031-03-08T00:00:00-05:00'}
submission_7003:
  :submitters:
  - {':name': Tom Vane, ':sid': '00420', ':email': tom@example.edu}
  :created_at: 2031-03-01 05:15:09.000000000 Z
"""


@pytest.mark.parametrize("as_zip", [False, True])
def test_gradescope(course, as_zip):
    course.assignment(SUMS)
    files = {f"assignment_9_export/submission_{number}/solution.py": RIGHT for number in (7001, 7002)}
    source = download(course, files | {"assignment_9_export/submission_metadata.yml": METADATA}, as_zip)
    course.write({"course.yaml": LATE})
    run = Class(course, source, status=1)
    assert run.totals == {"00417": "9", "417": "9", "yui@example.edu": "10", "00420": ""}
    assert "1 day late: submitted 2031-03-05 00:15:09 EST" in run.read("00417")
    course.write({"course.yaml": LATE + "    extensions: {MIRA@example.edu: 1 day, nobody: 1 day}\n"})
    run = Class(course, source, status=1)
    assert (run.totals["00417"], run.totals["417"], run.ran) == ("10", "10", 0)
    assert "00417  sums  9 -> 10" in run.text and "match no student: nobody" in run.text


def test_an_attempt_over_gradescopes_limit_does_not_count(course):
    course.assignment(SUMS + REPORT)
    results = course.grade(HALF, "-o", "results").results
    results["extra_data"] |= {"attempt": 6999, "submitted_at": "2031-03-05T12:00:00-05:00"}
    results["tests"][0]["extra_data"]["ranks"] = [{"name": "Skill", "value": 0.625, "interval": [0.5, 0.75]}]
    entry = {":submitters": [{":sid": "7"}], ":created_at": "2031-03-06 16:00:00 Z", ":results": results}
    files = {"submission_metadata.yml": yaml.dump({"submission_7001": entry}), "submission_7001/solution.py": RIGHT}
    course.write(files, "export")
    course.write({"course.yaml": LATE, "results/marks/sums.csv": "student,q/Report\n7,5\n"})
    run = Class(course, "export")
    assert run.totals == {"7": "8.1"} and "Attempt 6999 counts" in run.rows["7"]["notes"]
    assert "0.625" in (run.folder / "class.html").read_text(encoding="utf-8")


def test_sources_are_joined_through_the_roster(course):
    course.assignment(SUMS + REPORT)
    roster = """
        Autumn class

        Student ID;First name;Last name;Canvas ID;Login;Team
        00417;Mira;Quill;5120;mquill;
        5120;Ben;Okafor;5121;bokafor;
        00419;Yui;Sato;5122;ysato;Red Pandas
        00420;Tom;Vane;5123;tvane;Red Pandas
        00421;Ann;Lee;5124;alee;
    """
    hand_in(course, **{"mquill": RIGHT, "Okafor Ben": HALF, "red-pandas": RIGHT, "stranger": RIGHT})
    pdfs = {"quillmira_5120_901_report.pdf": "%PDF mira", "okaforben_5121_902_report.pdf": "%PDF ben"}
    course.write({"roster.csv": roster, "pdfs.zip": zipped(pdfs), "course.yaml": "roster: roster.csv"})
    assert Class(course, "work", assignment=None).ran
    run = Class(course, "work", "pdfs.zip", assignment=None)
    assert list(run.rows) == ["00417", "00419", "00420", "00421", "5120", "stranger"] and run.ran == 0
    assert [run.read(student, "submitted-report.pdf") for student in ("00417", "5120")] == ["%PDF mira", "%PDF ben"]
    assert [run.results(student)["score"] for student in ("00417", "5120", "00419", "00420")] == [10, 4, 10, 10]
    assert "No submission for sums: 00421" in run.text and "Not on the roster: stranger" in run.text


def test_a_source_may_be_named_after_its_assignment(course):
    course.assignment(SUMS)
    course.assignment(SUMS, name="more")
    course.write({"sums/sam/solution.py": RIGHT, "more.zip": zipped({"sam/solution.py": HALF})})
    row = Class(course, "sums", "more.zip", assignment=None).rows["sam"]
    assert (row["sums"], row["more"], row["total"]) == ("10", "4", "14")
    assert Class(course, "more.zip", output="other").totals == {"sam": "4"}


def test_moodles_gradebook(course):
    course.assignment(SUMS)
    export = "First name,Last name,ID number,Email address,Assignment: Sums (Real),Course total (Real)\n"
    export += "Mira,Quill,00417,mira@example.edu,-,-\n"
    course.write({"work/Mira Quill_9042_assignsubmission_file/solution.py": HALF, "grades.csv": export})
    run = Class(course, "work", "--gradebook", "grades.csv")
    assert run.totals == {"00417": "4"}
    assert (run.folder / "upload/grades.csv").read_text() == export.replace(",-,", ",4,")


def test_like_ids_of_two_platforms_are_two_students(course):
    course.assignment(SUMS)
    course.write({"a/quillmira_5120_901_solution.py": RIGHT, "b/Ben_5120_assignsubmission_file/solution.py": HALF})
    assert Class(course, "a", "b").totals == {"5120": "10", "moodle-5120": "4"}


def test_damage_to_the_download_is_not_the_students(course):
    course.assignment(SUMS)
    whole = zipped({"class/sam/solution.py": HALF, "class/kim/solution.py": RIGHT})
    course.write({"flipped.zip": whole.replace(b"abs(", b"abz("), "cut.zip": whole[:100], "none/.keep": ""})
    assert Class(course, "flipped.zip", status=1).totals == {"sam": "", "kim": "10"}
    assert "download it again" in Class(course, "cut.zip", status=2).text
    assert "no submissions" in Class(course, "none", status=2).text
    assert "one submission" in Class(course, hand_in(course, sam=RIGHT) / "sam", status=2).text


@pytest.mark.parametrize(
    "header",
    [
        "Identifier,Full name,Status,Group,Grade,Maximum Grade,Can change,Last modified (submission),Last (grade),Note",
        "ID,Vollständiger Name,Status,Gruppe,Bewertung,Bestwertung,Änderbar,Zuletzt (Abgabe),Zuletzt (Bewertung),Text",
    ],
)
def test_a_moodle_groups_number_is_not_a_participants(course, header):
    course.assignment(SUMS)
    members = ["11,Mira Quill,Done,Red Pandas", "12,Ben Okafor,Done,Red Pandas", "13,Yui Sato,Done,Blue Jays"]
    course.write({"sheet.csv": "\n".join([header, *(f"Participant {row},,10.00,Yes,-,-," for row in members)])})
    groups = {"Red Pandas_13": RIGHT, "Blue Jays_14": HALF, "Unlisted_11": WRONG}
    course.write({f"work/{group}_assignsubmission_file/solution.py": code for group, code in groups.items()})
    run = Class(course, "work", "--gradebook", "sheet.csv")
    assert run.totals == {"11": "10", "12": "10", "13": "4", "moodle-11": "0"}


def test_moodles_blind_marking(course):
    course.assignment(SUMS)
    course.write({"work/Participant_11_assignsubmission_file_solution.py": RIGHT})
    course.write({"sheet.csv": "Identifier,Status,Grade,Maximum Grade\nParticipant 11,Submitted,,10.00\n"})
    row = Class(course, "work", "--gradebook", "sheet.csv").rows["11"]
    assert (row["name"], row["total"]) == ("", "10")
    course.write({"roster.csv": "id,name,moodle id\nmq,Mira Quill,11\n"})
    assert Class(course, "work", "--roster", "roster.csv").totals == {"mq": "10"}


def test_a_roster_with_a_bom_and_crlf_under_the_c_locale(course):
    course.assignment(SUMS)
    files = {"müllerzoë_5122_88343_solution.py": RIGHT, "李明_LATE_5124_88344_solution.py": HALF}
    course.write({"roster.csv": "\ufeffid;name\r\nzm;Zoë Müller\r\n明;李明\r\n".encode()})
    for as_zip in (True, False):
        run = Class(course, download(course, files, as_zip), "--roster", "roster.csv", env={"LC_ALL": "C"})
        assert run.totals == {"zm": "10", "明": "4"} and run.rows["zm"]["name"] == "Zoë Müller"


def test_tar_archives_as_work_and_as_a_source(course):
    course.assignment(SUMS)
    work = {"ann.tar.gz": tarred({"./hw/solution.py": RIGHT}), "bo.tgz": tarred({"solution.py": HALF}, "")}
    work["cy.tar.xz"] = tarred({"solution.py": RIGHT}, "xz")[:-40]
    course.write({"all.tar.bz2": tarred({f"class/{name}": data for name, data in work.items()}, "bz2")})
    assert Class(course, "all.tar.bz2").totals == {"ann": "10", "bo": "4", "cy": "0"}


def test_names_as_macos_zips_them(course):
    course.assignment(SUMS)
    data = zipped({"ZoeXX/solution.py": RIGHT, "kim/solution.py": HALF}).replace(b"eXX", "e\u0308".encode())
    course.write({"all.zip": data, "roster.csv": "id\nZo\u00eb\nkim\n"})
    assert Class(course, "all.zip", "--roster", "roster.csv").totals == {"Zo\u00eb": "10", "kim": "4"}


def test_a_canvas_quiz(course):
    course.assignment(SUMS)
    files = {"quill_mira5120_question_770_88320_solution.py": RIGHT, "ash5122_question_770_88322_solution-1.py": HALF}
    assert Class(course, course.write(files, "quiz")).totals == {"5120": "10", "5122": "4"}


@pytest.mark.parametrize(("source", "slug"), [("clones", "sums"), ("clones", "week-3"), ("lab-1-submissions", "lab-1")])
def test_cloned_repositories(course, source, slug):
    course.assignment(SUMS)
    for login, code in (("m-quill", RIGHT), ("bokafor", HALF)):
        course.write({"solution.py": code, ".git/HEAD": ""}, f"{source}/{slug}-{login}")
    assert Class(course, source).totals == {"m-quill": "10", "bokafor": "4"}


def test_a_teams_clone_goes_to_its_members(course):
    course.assignment(SUMS)
    course.write({f"clones/sums-team-{name}/{file}": RIGHT for name in "abc" for file in ("solution.py", ".git/HEAD")})
    course.write({"roster.csv": "id,team\n1,team-a\n2,team-a\n3,team-b\n4,sums-team-c\n"})
    assert Class(course, "clones", "--roster", "roster.csv").totals == dict.fromkeys("1234", "10")
