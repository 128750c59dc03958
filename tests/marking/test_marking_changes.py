"""What the marking app saves, refuses and serves."""

import json
import re
import shutil
import sys
from urllib.parse import urlsplit

import pytest
from classes import HALF, LATE, RIGHT, SUMS, WRONG, Class, hand_in, table, until
from helpers import ROOT
from markers import App, pdf

from autograder.marking.guard import Reach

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
    sheet = course.folder / "results/marks/sums.csv"
    sheet.write_bytes(sheet.read_bytes().replace(b"Nearly there", b"Nearly there now"))
    assert "Nearly" not in Class(course).read("kim")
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


def test_a_deduction_that_is_taken_back_leaves_the_mark_as_it_was(app):
    kim = app.open("Ann", "Kim Oda")

    def note(points):
        return kim.ask("write_note", part="Names", text=f"Less {points}", value=points, reuse=True)["action"]

    def after(op, **fields):
        kim.ask(op, part="Names", **fields)
        return mark_of(app, "Kim Oda")

    kim.ask("points", part="Names", value="1")
    two = note("2")
    assert [mark_of(app, "Kim Oda"), after("take_note", id=two)] == ["0", "1"]
    three = note("3")
    assert after("change_reusable", id=three, text="Less", value="0.5") == "0.5"
    assert after("change_reusable", id=three, text="Less", value="3") == "0"
    assert after("take_note", id=three) == "1"
    assert [after("full"), after("give_note", id=two), after("points", value="2.5")] == ["3", "1", "2.5"]
    assert [after("take_note", id=two), after("give_note", id=two), after("undo")] == ["3", "2.5", "3"]


def test_no_undo_parts_a_mark_from_its_deductions(app):
    kim = app.open("Ann", "Kim Oda")
    given = [kim.ask("write_note", part="Names", text=text, value="2", reuse=True)["action"] for text in "ABC"]
    assert "changed it later" in kim.ask("undo", 400, id=given[1])["error"]
    kim.ask("undo", id=kim.ask("write_note", part="Names", text="Only words")["action"])
    taken = kim.ask("take_note", part="Names", id=given[2])["action"]
    kim.ask("change_reusable", part="Names", id=given[2], text="C", value="0.5")
    assert "Reusable comment" in kim.ask("undo", 400, id=taken)["error"]
    kim.ask("full", part="Layout")
    kim.ask("undo", id=given[1])
    assert [mark_of(app, "Kim Oda", at) for at in (1, 2)] == ["1", "2"]
    assert app.request(f"{app.base()}history?before=-{'9' * 30}").status == 200


def test_marks_after_new_work_and_a_new_rubric(app, course):
    kim = app.open("Ann", "Kim Oda")
    kim.ask("points", part="Names", value="2")
    kim.ask("full", part="Layout")
    hand_in(course, kim=RIGHT + "# again")
    assert "has changed since" in Class(course, "work").rows["kim"]["notes"]
    kim, late = app.open("Ann", "Kim Oda"), app.open("Ben", "Kim Oda")
    assert "It stands" in kim.text
    kim.ask("confirm", id="q/Style")
    late.ask("confirm", 409, id="q/Style")
    row = Class(course).rows["kim"]
    assert "No submission for sums: max (Max Orr)" in (course.folder / "results/class.html").read_text(encoding="utf-8")
    assert row["total"] == "14" and "has changed since" not in row["notes"]

    course.assignment(SUMS + RUBRIC.replace("Names", "Naming"))
    assert "Ann gave 66.67% for “Names”" in app.open("Ben", "Kim Oda").text
    assert Class(course).totals["kim"] == ""


def test_another_address_and_a_proxy(app, course):
    change = json.dumps(app.open("Ann", "Kim Oda").about | {"op": "full", "part": "Names", "action": "a-1"})
    app.kill()
    app.start("--url", "https://Mark.example:443/")
    assert app.links["Ann"].startswith("https://mark.example/")
    for headers in ({"Host": "other.example"}, {"Origin": "https://mark.example.other.example"}):
        assert app.request(app.base() + "change", change, headers).status == 403
    for host in ("mark.example", f"127.0.0.1:{app.port}"):  # a proxy passes on either
        assert (
            app.request(app.base() + "change", change, {"Host": host, "Origin": "https://mark.example"}).status == 200
        )
    for path in (urlsplit(app.links["Ann"]).path[:-1], app.base()[:-1], app.base() + "/next", app.base() + "next"):
        assert app.request(path, None, {"Host": "mark.example"}).headers.get("Location", "/").startswith("/")
    assert "no path" in course.run("mark", "--no-browser", "--port", 0, "--url", "https://mark.example/a").stderr

    everywhere = Reach(frozenset({"grading"}), any_address=True)
    assert [everywhere.has(host) for host in ("grading:1", "192.0.2.1:1", "other.example")] == [True, True, False]
    if sys.platform == "linux":  # which has more than one loopback address
        app.kill()
        app.start("--host", "127.0.0.2")
        assert app.links["Ann"].startswith("http://127.0.0.2:")
        with pytest.raises(ConnectionRefusedError):
            app.request(app.base())
        app.host = "127.0.0.2"
        assert mark_of(app, "Kim Oda") == "3" and app.request(app.base(), None, {"Host": "192.0.2.1"}).status == 403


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
