"""What the marking app saves, refuses and serves."""

import json
import re
import shutil
import zlib

import pytest
from classes import HALF, LATE, RIGHT, SUMS, WRONG, Class, hand_in, table, until
from helpers import ROOT
from markers import App, pdf

from autograder.marking.pdf import may_have_script

RUBRIC = "- {name: Style, points: 5, rubric: [{title: Names, points: 3}, {title: Layout, points: 2}]}\n"


@pytest.fixture
def app(course):
    course.assignment(SUMS + RUBRIC)
    roster = "id,name,section\nkim,Kim Oda,A\nsam,Sam Ray,B\nlee,Lee Poe,B\nmax,Max Orr,A\n"
    course.write({"course.yaml": "roster: roster.csv\n" + LATE, "roster.csv": roster})
    hand_in(course, kim=RIGHT, sam=HALF, lee=HALF + "# the same mistake")
    course.write({"work/kim/Kim Oda.pdf": pdf("A report")})
    Class(course, "work")
    with App(course) as running:
        yield running


def mark_of(app, student, at=1):
    return re.search(rf'id="mark-{at}" name="value" value="([^"]*)"', app.open("Ann", student).html)[1]


def test_only_a_markers_own_requests_are_answered(app, course):
    base, page = app.base(), app.open("Ann", "Kim Oda")
    root, change = (
        base.removesuffix("a/sums/"),
        json.dumps(page.about | {"op": "full", "part": "Names", "action": "a-1"}),
    )
    for path in ("/", "/app.js", "/a/sums/", f"/{'0' * 32}/a/sums/", root[:-2] + "/", "/%C3%A9/"):
        assert app.request(path).status == 403
    foreign = [{"Host": "other.example"}, {"Host": "127.0.0.1.other.example"}, {"Origin": "http://other.example"}]
    foreign += [{"Origin": "null"}, {"Origin": "http://127.0.0.1:1"}, {"Sec-Fetch-Site": "same-site"}]
    for headers in foreign:
        assert app.request(base, None, headers).status == app.request(base + "change", change, headers).status == 403
    assert app.request(base + "change", change, {"Content-Type": "text/plain"}).status == 403
    assert mark_of(app, "Kim Oda") == ""
    followed = {"Host": "localhost:9", "Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}
    assert app.request(base, None, followed).status == 200

    for path in ("store.sqlite", ".cache.sqlite", "../roster.csv", "%2e%2e/roster.csv"):
        assert app.request(f"{root}results/{path}").status == 404
    for path in (f"{root}results/kim/sums/submitted-", page.path + "/pdf1"):
        name = "".join(file.name[10:] for file in course.folder.glob("results/kim/sums/submitted-*"))
        response = app.request(path + name * path.endswith("-"))
        assert response.status == 200 and response.headers["Content-Disposition"].startswith("attachment")
    for body in ("", "[]", '{"op": "full"}', change.replace("full", "other"), change.replace("Names", "Gone")):
        assert app.request(base + "change", body).status == 400

    assert app.links["Ben"] in app.open("lead", path="markers").text
    assert app.links["Ben"] not in app.open("Ann", path="markers").html
    page.ask("remove_marker", 400, text="Ben")
    app.open("lead").ask("remove_marker", text="Ben")
    assert app.request(app.base("Ben")).status == 403
    assert "--port" in course.run("mark", "--no-browser", "--port", app.port).stderr
    assert "Did you mean 'sums'" in course.run("mark", "sum", "--no-browser", "--port", 0).stderr
    app.kill()
    app.start("--new-links")
    assert (app.request(base).status, app.request(app.base()).status) == (403, 200)

    app.open("Ann").ask("hide_names", value="yes")
    for path in ("", "groups", "history", page.path.removeprefix(base)):
        assert not re.search(r"\b(kim|oda|sam|lee)\b", app.open("Ann", path=path).text, re.I)


def test_deductions_follow_their_comment_and_can_be_undone(app, course):
    kim, sam = app.open("Ann", "Kim Oda"), app.open("Ben", "Sam Ray")
    vague = kim.ask("write_note", part="Names", text="Vague", value="2", reuse=True)["action"]
    short = kim.ask("write_note", part="Names", text="Short", value="-2")["action"]
    assert mark_of(app, "Kim Oda") == "0"
    kim.ask("take_note", part="Names", id=short)
    kim.ask("write_note", part="Names", text="Short", value="-2", action=short)  # sent again after a lost answer
    assert mark_of(app, "Kim Oda") == "1"

    assert "Vague" in sam.ask("give_note", 409, part="Names", id=vague)["lines"][0]
    sam = app.open("Ben", "Sam Ray")
    sam.ask("give_note", part="Names", id=vague)
    sam.ask("points", part="Names", value="1.5")
    edit = {"part": "Names", "id": vague, "text": "Vague names", "value": "1"}
    shown = kim.ask("change_reusable", preview=True, **edit)
    assert shown["lines"] == ["Kim Oda: 1 → 2", "Sam Ray: 1.5 → 2.5"]
    lee = app.open("Ben", "Lee Poe")
    lee.ask("give_note", part="Names", id=vague)
    seen = kim.ask("change_reusable", 409, seen=shown["seen"], **edit)["seen"]
    assert mark_of(app, "Kim Oda") == "1"
    changed = kim.ask("change_reusable", seen=seen, **edit)["action"]
    assert [mark_of(app, name) for name in ("Kim Oda", "Sam Ray", "Lee Poe")] == ["2", "2.5", "2"]
    assert "Ann 0 2 Ben 0 2.25 ±0.5" in app.open("Ann", path="markers").text

    kim.ask("undo", id=changed)
    assert [mark_of(app, name) for name in ("Kim Oda", "Sam Ray", "Lee Poe")] == ["1", "1.5", "1"]
    assert "other students have" in kim.ask("undo", 400, id=vague)["error"]
    app.open("Ben", "Lee Poe").ask("take_note", part="Names", id=vague)
    assert mark_of(app, "Lee Poe") == "" and "undone" in app.open("Ben", path="history").text

    kim.ask("comment", text="Nearly there")
    assert not re.search("Vague|Nearly|Names: ", Class(course).read("kim"))
    kim.ask("full", part="Layout")
    run = Class(course)
    for text in (run.read("kim"), run.results("kim")["tests"][2]["output"]):
        assert all(words in text for words in ("Names: 1 of 3", "Vague", "Nearly there"))
    course.assignment(SUMS + RUBRIC.replace("points: 5", "points: 10, visibility: after_published"))
    run = Class(course)
    assert run.totals["kim"] == "16" and not re.search("Vague|Nearly", run.read("kim"))


def test_the_app_and_the_sheet_hold_the_same_marks(app, course):
    sheet, kim = course.folder / "results/marks/sums.csv", app.open("Ann", "Kim Oda")
    old = sheet.read_text()
    kim.ask("points", part="Names", value="2")
    sheet.write_text(old.replace("kim/sums/staff.html,,,,", "kim/sums/staff.html,,1,,"))
    assert "other marks from Ann" in Class(course, status=2).text
    sheet.write_text(old.replace("kim/sums/staff.html,,,,", "kim/sums/staff.html,,,1,"))
    assert Class(course).totals["kim"] == "13" and table(sheet)[0]["q/Style: Names (out of 3)"] == "2"
    assert "sums.csv" in kim.ask("full", 409, part="Layout")["lines"][0]
    assert mark_of(app, "Kim Oda", 2) == "1"

    hand_in(course, kim=RIGHT + "# again")
    Class(course, "work")
    kim.ask("points", part="Names", value="3")  # from the page of the earlier work
    assert "has changed since this was marked" in Class(course).rows["kim"]["notes"]


def test_groups_shares_extensions_flags_and_the_update(app, course):
    page = app.open("Ann", path="groups")
    (way,) = re.findall(r'data-id="(\w+)"', page.html)
    assert "2 students" in page.text and "Kim" not in page.text
    page.ask("tell_group", id=way, text="A sum may be negative.")

    page.ask("share_by_section", test="q/Style", chosen={"A": "Ann", "B": "Ben"})
    assert "Your share: 0 of 2" in app.open("Ben").text and "Your share: 0 of 1" in app.open("Ann").text

    sam = app.open("Ann", "Sam Ray")
    for name in ("Kim Oda", "Sam Ray", "Lee Poe"):
        one = app.open("Ann", name)
        one.ask("points", value="5")
        one.ask("submitted", value="2031-03-06 10:00")
    assert "year first" in sam.ask("extension", 400, value="03/04/2031")["error"]
    assert "needs its reason" in sam.ask("adjustment", 400, value="1")["error"]
    sam.ask("extension", value="2 days")
    sam.ask("flag", text="Ask about this")
    course.write({"export.csv": "Student,ID,SIS Login ID,Section,Sums (1)\nPoints Possible,,,,15\nSam Ray,7,sam,B,\n"})
    run = Class(course, "--gradebook", "export.csv")
    assert run.totals == {"kim": "12", "lee": "7.2", "max": "", "sam": "9"}
    assert [("may be negative" in run.read(one)) for one in ("kim", "lee", "sam")] == [False, True, True]
    assert "Flagged by Ann: Ask about this" in run.rows["sam"]["notes"] and "Ask about" not in run.read("sam")

    sam.ask("adjustment", value="1", text="Regraded")
    assert "1 change to bring in" in app.open("Ann").text
    sam.ask("update")
    until(lambda: "Updating" not in app.open("Ann").text)
    assert table(run.folder / "upload/export.csv")[1]["Sums (1)"] == "10"

    hand_in(course, lee="def add(")
    flag = "Tests did not run"
    assert flag in Class(course, "work").rows["lee"]["notes"]
    lee = app.open("Ann", "Lee Poe")
    lee.ask("clear", text=re.search(rf"({flag}.*?) Dealt with", lee.text)[1], value="yes")
    assert flag not in Class(course).rows["lee"]["notes"]
    hand_in(course, lee="def add( ")
    assert flag in Class(course, "work").rows["lee"]["notes"]


def test_a_group_is_marked_once_and_marks_follow_a_new_id(course):
    course.assignment(SUMS + RUBRIC)
    course.write({"course.yaml": "roster: roster.csv", "roster.csv": "login,group\nkim,Reds\nsam,Reds\nlee,\n"})
    hand_in(course, Reds=RIGHT, lee=WRONG)
    Class(course, "work")
    with App(course) as app:
        kim = app.open("Ann", "kim")
        kim.ask("full", part="Names")
        kim.ask("write_note", part="Layout", text="Cramped", value="1", reuse=True)
        course.write({"roster.csv": "id,login,group\n1,kim,Reds\n2,sam,Reds\n3,lee,\n"})
        run = Class(course)
        assert run.totals == {"1": "14", "2": "14", "3": ""} and "Cramped" in run.read("2")
        kim.ask("full", 404, part="Layout")
        assert "2 of 3 marked" in app.open("Ann").text


def test_a_script_is_found_in_a_pdf():
    def packed(objects):
        return pdf("x") + b"5 0 obj<</Type/ObjStm/Filter/FlateDecode>>\nstream\n" + objects + b"\nendstream"

    script = "/OpenAction<</S/J#61vaScript/J#53(1)>>"
    assert not any(map(may_have_script, [pdf("On JavaScript and /JSON"), packed(zlib.compress(b"<</Type/Font>>"))]))
    assert all(map(may_have_script, [pdf("x", script), packed(zlib.compress(script.encode())), packed(b"locked")]))


def test_a_folder_of_the_release_is_marked_without_its_files(course):
    stored = ROOT / "tests/release/format_1"
    shutil.copytree(stored, course.folder, dirs_exist_ok=True)
    shutil.unpack_archive(stored / "stored.zip", course.folder)
    assert "Run `autograder class` first" in course.run("mark", "--no-browser", "--port", 0).stderr
    assert course.run("class").returncode == 0
    with App(course, "sums") as app:
        page = app.open("Ann")
        handle = re.search(r'/(s/\w+)\?among=all">[^<]*</a> <small class="soft">0042', page.html)[1]
        page = app.open("Ann", path=handle)
        assert "Label the axes." in page.text
        page.ask("comment", text="Label both axes.")
    assert course.run("class").returncode == 0
    assert "Label both axes." in (course.folder / "results/outbox/sums/0042.html").read_text(encoding="utf-8")
