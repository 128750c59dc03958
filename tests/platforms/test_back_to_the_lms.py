"""Nothing wrong goes up, and feedback goes back under the names that each platform wants."""

import zipfile

import pytest
from classes import HALF, LATE, RIGHT, SUMS, Class, hand_in, table

CANVAS = "Student,ID,SIS Login ID,Section,Sums (7)\n    Points Possible,,,,{}\nSam,1,sam,A,{}\nKim,2,kim,A,{}\n"


def filled(course, export, *options):
    course.write({"export.csv": export.encode()})
    run = Class(course, "work", "--gradebook", "export.csv", *options)
    return (run.folder / "upload/export.csv").read_bytes().decode("utf-8-sig"), run.text


def test_only_our_own_grades_are_replaced(course):
    course.assignment(SUMS.replace("points: 6", "points: 8"))
    hand_in(course, sam=HALF, kim=HALF)
    assert filled(course, CANVAS.format(10, "", ""))[0] == CANVAS.format(10, "3.3333", "3.3333")
    hand_in(course, sam=RIGHT, kim=RIGHT)
    export, text = filled(course, CANVAS.format(10, "3.33", "7.00"))
    assert export == CANVAS.format(10, "10", "7.00") and "2 (7.00, ours 10)" in text
    assert filled(course, CANVAS.format(10, "EX", "7.00"), "--overwrite")[0] == CANVAS.format(10, "EX", "10")
    assert filled(course, CANVAS.format('"1,000.00"', "", ""))[0] == CANVAS.format('"1,000.00"', "1000", "1000")
    for most in ("ten", "0"):
        export, text = filled(course, CANVAS.format(most, "", ""))
        assert export == CANVAS.format(most, "", "") and "was not filled in" in text


HEADERS = {
    "en": "Identifier,Full name,Status,Allow submissions from,Due date,Cut-off date,Group,Grade,Maximum grade,"
    "Marking workflow state,Grade can be changed,Last modified (submission),Last modified (grade),Feedback comments",
    "fr": "Identifiant,Nom complet,Statut,Ouverture,Date limite,Date butoir,Groupe,Note,Note maximale,"
    "État du flux,La note peut être modifiée,Dernière modification (travail),Dernière modification (note),Feedback",
}


@pytest.mark.parametrize("language", HEADERS)
def test_a_worksheet_with_own_dates_a_workflow_and_groups(course, language):
    course.assignment(SUMS)
    course.write({"course.yaml": LATE})
    folders = ["Mira Quill_11", "Ben Okafor_12", "Default group", "Tom Vane_15"]
    course.write({f"work/{name}_assignsubmission_file/solution.py": RIGHT for name in folders})
    day = {"en": '"Friday, {} March 2031, 10:00 AM"', "fr": '"vendredi {} mars 2031, 10:00"'}[language].format
    rows = [
        f'Participant 11,Mira Quill,Done,,{day(8)},,,{{}},20.00,Open,Yes,{day(7)},-,"- nice\r\n work "',
        f"Participant 12,Ben Okafor,Done,,{day(4)},,,{{}},20.00,Open,Yes,{day(7)},-,=1+1",
        f"Participant 13,Yui Sato,Done,,{day(4)},,Default group,{{}},20.00,Open,Yes,{day(5)},-, so so",
        f"Participant 14,Ann Lee,Done,,{day(6)},,Default group,{{}},20.00,Open,Yes,{day(5)},-,",
        f'Participant 15,Tom Vane,Done,,{day(4)},,,{{}},20.00,Open,Yes,"7. marraskuuta 2031, 10:00",-,',
    ]
    sheet = "\n".join([HEADERS[language], *rows, ""])
    assert filled(course, sheet.format(*[""] * 5))[0] == sheet.format(20, 14, 20, 20, "")
    with zipfile.ZipFile(course.folder / "results/outbox/sums-moodle.zip") as feedback:
        assert set(feedback.namelist()) == {f"{name}_assignsubmission_file/feedback.html" for name in folders}
    scale = sheet.format(*[""] * 5).replace("20.00", '"Fail\nPass"').replace("Maximum grade", "Scale")
    export, text = filled(course, scale)
    assert export == scale and "'Fail Pass' is not a maximum" in text


def test_canvas_takes_the_feedback_back(course):
    course.assignment(SUMS)
    names = ["quillmira_LATE_5120_88341_solution-1.py", "team_7_5121_88350_solution.py"]
    course.write({f"work/{name}": RIGHT for name in names})
    for code, score in ((RIGHT, 10), (HALF, 4)):
        course.write({f"work/okaforben_5122_{88360 - score}_solution.py": code})
        run = Class(course, "work")
        with zipfile.ZipFile(run.folder / "outbox/sums-canvas.zip") as feedback:
            ids = {tuple(filter(str.isdigit, name.split("_")))[:2]: feedback.read(name) for name in feedback.namelist()}
        assert ids.keys() == {("5120", "88341"), ("5121", "88350"), ("5122", str(88360 - score))}
        assert f'id="score">{score}<'.encode() in ids["5122", str(88360 - score)]


def test_an_export_stays_until_one_of_its_own_grades_changes(course):
    course.assignment(SUMS)
    course.assignment(SUMS, name="more")
    hand_in(course, sam=HALF)
    filled(course, CANVAS.format(10, "", ""))
    upload = Class(course, "work", assignment="more").folder / "upload/export.csv"
    assert table(upload)[1]["Sums (7)"] == "4"
    assert "Removed" in Class(course, "--remove", "sam").text and not upload.exists()
