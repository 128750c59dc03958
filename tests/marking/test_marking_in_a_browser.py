"""The marking app as markers use it."""

import json
import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from classes import HALF, LATE, RIGHT, SUMS, Class, hand_in, table
from helpers import ROOT
from markers import App, pdf
from playwright.sync_api import expect

expect.set_options(timeout=120_000)
RUBRIC = "- {name: Style, points: 5, rubric: [{title: Names, points: 3}, {title: Layout, points: 2}]}\n"
# Most students hand this in, since it is quick to grade.
GUESS = "def run(xs, ys, test, out):\n    open(out, 'w').write('{}\\n' * len(open(test).readlines()))\n"


@pytest.fixture
def tabs(browser):
    """Two markers' browsers. An error in a page's script fails the test."""
    pages, errors = [browser.new_page(viewport={"width": 900, "height": 500}) for _ in range(2)], []
    for page in pages:
        page.set_default_timeout(120_000)
        page.on("pageerror", lambda error: errors.append(error))
    yield pages
    for page in pages:
        page.close()
    assert not errors


def keys(page, *pressed):
    """A key's name, or text to type in a list. Past its third letter, text comes at once, which is far quicker."""
    for key in pressed:
        if isinstance(key, str):
            page.keyboard.press(key)
            continue
        page.keyboard.type(key[0][:3])
        if key[0][3:]:
            page.keyboard.insert_text(key[0][3:])


def test_two_markers_mark_a_class_through_a_run_and_a_crash(course, tabs):
    codes = [(ROOT / f"submissions/{name}/knn/run.py").read_bytes() for name in ("alice", "carol")]
    students = [f"s{number:02}" for number in range(30)]
    for at, student in enumerate(students):
        course.write(
            {"run.py": codes[at] if at < 2 else GUESS.format(at % 3), "report.pdf": pdf(f"The report of {student}")},
            f"work/{student}",
        )
    course.write({"course.yaml": "assignments: {knn: {published: true}}"})
    first = Class(course, "work", assignment="knn")
    tested = {one: json.loads((first.folder / one / "knn/results.json").read_text())["score"] for one in students}

    given, runs = {}, []

    def mark(page, name, turn):
        student = page.inner_text("#bar h1")
        assert student not in given
        if turn:
            keys(page, "1")
        else:
            keys(page, "c", [f"{name} wants more values of k"], "Tab", ["1.5"], "Enter")
        last = int(student[1:]) % 4
        keys(page, "ArrowDown", "f", "m", [str(last)], "Enter", "w", [f"For {student}, from {name}."], "Enter", "Enter")
        given[student] = name, 3.5 + 2 + last
        return student

    with App(course, "knn") as app, ThreadPoolExecutor(1) as pool:
        ann, ben = tabs
        ann.goto(app.links["Ann"] + "a/knn/markers")
        ann.get_by_role("checkbox").first.uncheck()
        ann.get_by_role("button", name="evenly").click()
        expect(ann.locator(".share")).to_have_count(2)
        for page, name in ((ann, "Ann"), (ben, "Ben")):
            page.goto(app.links[name])
            expect(page.locator("#items .main")).to_be_focused()
            keys(page, "Enter")
            expect(page.locator("#bar")).to_contain_text("0 of 15 marked")
        for turn in range(15):
            if turn in (1, 6):
                runs.append(pool.submit(Class, course, "work", assignment="knn"))
            for page in tabs:
                expect(page.locator("#pages")).to_contain_text(f"The report of {page.inner_text('#bar h1')}")
            if turn == 7:
                app.kill()
            left = [mark(ann, "Ann", turn), mark(ben, "Ben", turn)]
            if turn == 7:
                for page, student in zip(tabs, left, strict=True):
                    expect(page.locator("#trouble")).to_contain_text("Not saved")
                    assert f"For {student}" in page.input_value("#comment")
                app.start()
            for page, student in zip(tabs, left, strict=True):
                expect(page.locator("h1")).not_to_have_text(student)
                page.wait_for_load_state()
        assert all(run.result() for run in runs)

        ann.reload()
        expect(ann.locator("#items")).to_contain_text("30 of 30 marked")
        ann.get_by_role("button", name="Update").click()
        expect(ann.locator("#update")).to_contain_text("They have every change")
        expect(ann.locator("#update pre")).to_contain_text("knn: 30 grades")

    assert sorted(given) == students and [name for name, _ in given.values()].count("Ann") == 15
    sheet = {row["student"]: row for row in table(first.folder / "marks/knn.csv")}
    for row in table(first.folder / "gradebook.csv"):
        student, (name, points) = row["student"], given[row["student"]]
        assert "changed" not in row["notes"]
        assert float(row["knn"]) == pytest.approx(tested[student] + points)
        report = (first.folder / f"outbox/knn/{student}.html").read_text(encoding="utf-8")
        words = ["range of k: 3.5 of 5", "measured: 2 of 2", f"choice of k: {points - 5.5:g} of 3", "more values of k"]
        assert all(part in report for part in words) and f"For {student}, from {name}." in report
        assert sheet[student]["report/PDF report comment"] == f"For {student}, from {name}."


def test_conflicts_refusals_lines_and_a_changed_comment(course, tabs):
    course.assignment(SUMS + RUBRIC)
    course.write({"course.yaml": LATE})
    hand_in(course, kim=RIGHT, sam=HALF)
    Class(course, "work")
    ann, ben = tabs
    with App(course) as app:
        for page, name in ((ann, "Ann"), (ben, "Ben")):
            page.goto(f"http://127.0.0.1:{app.port}{app.open(name, 'kim').path}")
        expect(ben.locator("#bar")).to_contain_text("Ann has this open")

        keys(ann, "l", ["2"], "Enter", "c", ["Say <b>what</b> it adds"], "Tab", ["1"], "Enter")
        expect(ann.locator(".code li:nth-child(2) .notice")).to_have_text("Say <b>what</b> it adds")
        keys(ben, "f", "Enter", "Enter")
        expect(ben.locator("#ask")).to_contain_text(re.compile("Ann.*Names: 2 of 3"))
        ben.get_by_role("button", name="Keep theirs").click()
        expect(ben.locator("#mark-1")).to_have_value("2")
        expect(ben.locator("h1")).to_have_text("kim")

        keys(ann, "ArrowDown", "m", ["7"], "Enter")
        expect(ann.locator("#trouble")).to_contain_text("from 0 to 2, not '7'")
        expect(ann.locator("#mark-2")).to_be_focused()
        keys(ann, "Backspace", ["1,5"], "Enter", "Enter")
        expect(ann.locator("h1")).to_have_text("sam")
        keys(ann, "1", "ArrowDown", "f", "u")
        expect(ann.locator("#trouble")).to_contain_text("Undone. Layout: no mark")
        keys(ann, "f", "a", ["-1"], "Enter", ["Copied the header"], "Enter")
        expect(ann.locator("#total")).to_have_text("4 / 5")

        ann.get_by_title("Change this comment").click()
        ann.locator(".comment input").fill("2")
        ann.get_by_role("button", name="Change…").click()
        expect(ann.locator("#ask li")).to_have_text(["kim: 2 → 1", "sam: 2 → 1"])
        ann.get_by_role("button", name="Change it for everyone").click()
        expect(ann.locator("#total")).to_have_text("3 / 5")

        keys(ann, "c", ["Half a thought"], "Escape", "ArrowLeft")
        expect(ann.locator("#trouble")).to_contain_text("not saved")
        ann.get_by_role("button", name="Discard").click()
        expect(ann.locator("h1")).to_have_text("kim")

        ann.set_viewport_size({"width": 360, "height": 700})
        for path in ("", "next", "groups", "markers", "history"):
            ann.goto(f"{app.links['lead']}a/sums/{path}")
            assert ann.evaluate("document.documentElement.scrollWidth") == 360, path
    run = Class(course)
    assert run.totals == {"kim": "12.5", "sam": "6"}
    ben.goto((run.folder / "outbox/sums/kim.html").as_uri())
    assert "−2 Say <b>what</b> it adds solution.py, line 2 return a + b" in " ".join(ben.inner_text("main").split())


def test_nothing_that_a_student_sent_is_active(course, tabs):
    markup = "</span></pre><img src=x onerror=alert(1)><script>alert(2)</script>"
    cells = [{"cell_type": kind, "source": f"# {markup}", "metadata": {}} for kind in ("markdown", "code")]
    course.assignment(SUMS + "- {name: Why, written: WHY}\n" + RUBRIC)
    files = dict.fromkeys(["page.html", "plot.svg", "plot.png", "report.pdf", "<b>.js"], markup)
    files |= {
        "solution.py": f"{HALF}WHY = {markup!r}\nprint(WHY)",
        "lab.ipynb": json.dumps({"nbformat": 4, "cells": cells}),
    }
    files["script.pdf"] = pdf("</p><img src=x>", "/OpenAction<</S/JavaScript/JS(app.alert(4))>>", pages=2)
    for student in ("<i onclick=alert(3)>", "sam"):
        course.write(files, f"work/{student}")
    Class(course, "work")
    page, opened = tabs[0], []
    page.on("dialog", lambda dialog: opened.append(dialog.message) or dialog.dismiss())
    with App(course) as app:
        page.goto(f"{app.links['Ann']}a/sums/next")
        names = page.locator(".tabs button").all_inner_texts()
        assert {*files, "Its code", "Written answers", "Tests"} == {*names}
        for name in names:
            page.locator(".tabs").get_by_role("button", name=name, exact=True).click()
            expect(page.locator(".tabs [aria-current]")).to_have_text(name)
            if name == "script.pdf":
                expect(page.locator("#pages details")).to_contain_text(["1 of 2, as text</p><img src=x>", "2 of 2"])
                assert (
                    page.locator("#pages img").first.evaluate("one => one.decode().then(() => one.naturalWidth)") > 1000
                )
            assert not page.locator("#app script, [onerror], [onclick], iframe, embed, object, [src=x]").count()
            assert markup in page.text_content("#pane") or name.endswith((".png", ".pdf"))
        page.get_by_role("button", name="Its code").click()
        keys(page, "l", ["2"], "Enter", "c", ["Not code"], "Enter")
        expect(page.locator(".code li:nth-child(2) .notice")).to_have_text("Not code")
        expect(page.locator(".placed")).to_have_text("lab.ipynb, cell 1, line 1")

        page.goto(f"{app.links['Ann']}results/class.html")
        page.get_by_role("searchbox").fill("sam")
        page.locator("#students tbody tr:visible a").first.click()
        expect(page.locator(".notebook")).to_contain_text(markup)
        assert page.evaluate("origin") == "null"
    assert not opened
