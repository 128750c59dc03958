"""`similar`, through the command and a real browser. Every student here is invented."""

import argparse
import inspect
import json
import re

import pytest
from classes import SUMS, Class, hand_in, table, zipped
from programs import disguised, program, renamed

from autograder.assignment.assignment import load

HONEST = {f"s{seed}": program(seed) for seed in range(8)}


class Similar:
    def __init__(self, course, *arguments, assignment=""):
        process = course.run("similar", *arguments, *(["-a", assignment] if assignment else []))
        self.text = process.stdout + process.stderr
        assert process.returncode == 0, self.text
        self.rows = table(course.folder / "results/pairs.csv")
        self.scores = {(row["a"], row["b"]): float(row["score"]) for row in self.rows}
        self.pointed_out = set(re.findall(r"(?m)^  \d\.\d\d  (.+?) and ([^,\n]+)", self.text))
        self.folder = course.folder / "results/similar" / assignment


@pytest.mark.parametrize("ending", [".py", ".c", ".cpp", ".java", ".js"])
def test_a_disguised_copy_ranks_first_and_no_other_is_pointed_out(course, ending):
    files = {f"s{seed}/main{ending}": program(seed, ending) for seed in range(8)}
    course.write(files | {f"thief/src/other{ending}": disguised(program(3, ending), ending)}, "work")
    run = Similar(course, "work", "--top", 5)
    assert [list(row) for row in run.rows] == [["a", "b", "score"]] * 5
    assert list(run.scores.values()) == sorted(run.scores.values(), reverse=True)
    assert run.pointed_out == {("s3", "thief")} and run.scores["s3", "thief"] > 0.9


def test_notebooks_padding_and_files_as_people_save_them(course):
    cells = [{"cell_type": "code", "source": text, "outputs": []} for text in HONEST["s0"].split("\n\n")]
    cells = [cell | {"source": cell["source"] + "\nprint 'does not parse'"} for cell in cells]
    work = {
        "notebook": {"lab.ipynb": json.dumps({"nbformat": 4, "metadata": {}, "cells": cells})},
        "padded": {"a.py": program(50) + HONEST["s1"] + program(51)},
        "unclosed": {"a.py": 'x = ("""\n' + HONEST["s2"]},
        "utf16": {"A.PY": HONEST["s3"].replace("\n", "\r\n").encode("utf-16")},
        "vast": {"a.py": HONEST["s4"], "data.py": "x = f(1, [2])\n" * 200_000, "odd.c": "/* " * 200_000},
        "without": {"notes.txt": "Sorry", "lab.ipynb": "{"},
    }
    hand_in(course, **HONEST)
    course.write({f"{name}.zip": zipped(files) for name, files in work.items()} | {"xdamaged.zip": b"PK"}, "work")
    run = Similar(course, "work")
    expected = [{name, f"s{at}"} for at, name in enumerate(list(work)[:5])]
    assert sorted(map(sorted, run.pointed_out)) == sorted(map(sorted, expected))
    assert "vast: too large" in run.text and "zip is damaged" in run.text
    assert "without: not compared. lab.ipynb is damaged" in run.text


def test_a_library_that_most_have_neither_hides_a_copy_nor_makes_one(course):
    library = inspect.getsource(argparse)
    hand_in(course, **HONEST, thief=disguised(HONEST["s2"]))
    edited = {f"{name}/library.py": library + "print(1)\n" for name in ("s0", "s1")}
    course.write({f"{name}/library.py": library for name in [*HONEST, "idle", "lazy"]} | edited, "work")
    run = Similar(course, "work")
    assert run.pointed_out == {("s2", "thief")} and "library.py is the same in most submissions" in run.text


def test_pasted_data_and_what_tools_wrote_do_not_count(course):
    data = f"print({[(row, row * 0.37, str(-row)) for row in range(2000)]})\n"
    hand_in(course, **HONEST | {name: HONEST[name] + data for name in ("s6", "s7")})
    written = ["build/CMakeFiles/3.25/Id.c", "env/lib/site-packages/six.py", "static/chart.min.js"]
    for at, name in enumerate(written):
        text = program(70 + at, name[name.rindex(".") :], functions=20)
        course.write({f"s{student}/{name}": text for student in (2 * at, 2 * at + 1)}, "work")
    assert not Similar(course, "work").pointed_out


def test_a_notebook_that_stands_in_for_a_script_is_shown_once(course):
    course.assignment(SUMS)
    cells = [{"cell_type": "code", "source": HONEST["s0"]}]
    hand_in(course, **HONEST)
    course.write({"work/nb/solution.ipynb": json.dumps({"nbformat": 4, "metadata": {}, "cells": cells})})
    run = Similar(course, "work", assignment="sums")
    assert run.pointed_out == {("nb", "s0")}
    assert set(re.findall("<h3>nb · (.*)</h3>", (run.folder / "pair-1.html").read_text())) == {"solution.ipynb"}


@pytest.mark.parametrize(
    ("work", "words"),
    [
        (HONEST, "No pair stands out"),
        (
            {name: f"def add(a, b):\n    return a + b + {at // 2}" for at, name in enumerate(HONEST)},
            "too short to tell",
        ),
        (dict.fromkeys(HONEST, program(0)), "nearly the same"),
        (dict.fromkeys(HONEST, "# To do"), "too short to tell"),
        ({"ann": program(0), "bo": program(0)}, "too few"),
        ({"ann": program(0)}, "too few"),
    ],
)
def test_it_says_why_nothing_is_pointed_out(course, work, words):
    hand_in(course, **work)
    run = Similar(course, "work")
    assert not run.pointed_out and words in run.text and "Warning" not in run.text
    assert words in (run.folder / "index.html").read_text()


def test_what_was_handed_out_never_counts(course):
    starter, helper = program(90), program(91)
    course.assignment(SUMS, {"starter/solution.py": starter, "helper.py": helper}, "provided: [helper.py]")
    edited = renamed(starter).replace("return ", "return 1 + ")
    work = {name: text + (edited + helper if name in ("s0", "s1") else "") for name, text in HONEST.items()}
    hand_in(course, **work, idle=edited, lazy=edited, thief=starter + HONEST["s2"])
    shared = ("selfcheck.py", "_selfcheck/core.py", "knn/model.py")
    course.write({f"{name}/{file}": program(92) for name in ("s4", "s5") for file in shared}, "work")
    run = Similar(course, "work", assignment="sums")
    assert run.pointed_out == {("s2", "thief")} and run.scores["s2", "thief"] == 1
    assert run.scores["idle", "lazy"] == 0 and max(run.scores["s0", "s1"], run.scores["s4", "s5"]) < 0.4
    assert ("idle", "lazy") in Similar(course, "work").pointed_out
    named = Similar(course, "work", "--starter", "assignments/sums/starter")
    assert ("s2", "thief") in named.pointed_out and ("idle", "lazy") not in named.pointed_out


def test_past_terms_from_output_folders_and_from_sources_of_one_name(course):
    course.assignment(SUMS)
    course.write({"old/zed/solution.py": HONEST["s0"], "none/notes/a.txt": "Sorry"})
    assert course.run("class", "old", "-a", "sums", "-o", "2030/work").returncode == 0
    course.write({"2031/work/zed/solution.py": HONEST["s1"]})
    hand_in(course, **HONEST)
    run = Similar(course, "work", "--past", "2030/work", "--past", "2031/work", "--past", "none", assignment="sums")
    assert run.pointed_out == {("s0", "past/2030/work/zed"), ("s1", "past/2031/work/zed")}
    assert "none has no work to compare against" in run.text
    for arguments in (["2030/work"], ["work", "--past", "2030/work"]):
        process = course.run("similar", *arguments)
        assert process.returncode == 2 and "is an output folder" in process.stderr


def test_its_pages_are_not_read_as_work_or_as_part_of_an_assignment(course):
    course.assignment(SUMS)
    hand_in(course, **HONEST)
    folder = course.folder / "assignments/sums"
    assert course.run("similar", "work", "-o", folder / "starter/results").returncode == 0
    assert not [name for name in load(folder, 0).layout.read(["starter"]) if name.endswith(".html")]


def test_groups_staff_solutions_and_past_terms(course):
    files = {"reference/solution.py": program(80), "solutions/other/solution.py": program(81)}
    course.assignment(SUMS, files | {"solutions/twin.yaml": "changes: [{put: 'print(1)'}]"})
    copies = {"ann": disguised(program(80)), "bo": program(81), "cy": program(82), "Reds": program(83)}
    hand_in(course, **HONEST, **copies, di=program(83), gil=program(84), hal=renamed(program(84)))
    course.write({"old.zip": zipped({f"{name}/solution.py": program(82) for name in ("cy", "zed")})})
    course.write({"roster.csv": "id,group\ned,Reds\nflo,Reds\ngil,Blues\nhal,Blues\n"})
    run = Similar(course, "work", "--past", "old.zip", "--roster", "roster.csv", "--top", 999, assignment="sums")
    named = {("ann", "reference"), ("bo", "solutions/other"), ("cy", "past/cy"), ("cy", "past/zed")}
    assert run.pointed_out == named | {("di", "ed + flo")}
    assert run.scores["di", "ed"] == run.scores["di", "flo"] == 1
    assert not {("ed", "flo"), ("gil", "hal"), ("past/cy", "past/zed")} & run.scores.keys()


def test_the_store_wrong_answers_and_the_pages(course, page):
    def adding(body, name):
        return f"{HONEST[name]}\ndef add(a, b):\n    return {body}\n"

    hostile = "<img src=x onerror=alert(1)>"
    bodies = ["a * b + 40", "40 + b * a", "None", "None", "a - b - 5", "a - b - 5", "a - b - 5", "a + b"]
    work = {name: adding(body, name) for name, body in zip(HONEST, bodies, strict=True)}
    work["s7"] = adding("a + b + 0.5", "s7")
    course.assignment(SUMS)
    hand_in(course, **work, **{hostile: f"# </p>{hostile}\n" + disguised(work["s7"])})
    graded = Class(course, "work")
    before = {path: path.read_bytes() for path in graded.folder.rglob("*") if path.is_file()}
    run = Similar(course, assignment="sums")
    assert all(path.read_bytes() == data for path, data in before.items() if path.parent != run.folder)
    written = {path for path in graded.folder.rglob("*") if path.is_file()} - before.keys()
    assert {path.parent for path in written} == {graded.folder, run.folder.parent, run.folder}
    assert run.pointed_out == {(hostile, "s7")} and "same rare wrong answers in 2 tests" in run.text
    assert Similar(course).rows == run.rows

    page.goto((Class(course).folder / "class.html").as_uri())
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.set_viewport_size({"width": 360, "height": 700})
    page.get_by_role("link", name="Similar work").click()
    assert page.locator("#answers td:first-child").all_inner_texts() == [f"{hostile} and s7", "s0 and s1"]
    assert page.locator("#clusters td:nth-child(2)").all_inner_texts() == [f"{hostile}, s7"]
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.locator("#pairs tbody a").first.click()
    assert page.locator("#answers pre").all_inner_texts() == ["-2.5", "3.5"]
    marked = " ".join(page.locator(".passage mark").all_inner_texts())
    assert "my_latot" in marked and "total" in marked and "unused" not in marked and "mine" not in marked
    assert not page.locator("img").count() and page.evaluate("document.documentElement.scrollWidth") <= 360
    assert len(requests) == 2

    hand_in(course, s7=renamed(work["s7"]))  # the stored answers are not this work's
    later = Similar(course, "work", "--top", 2, assignment="sums")
    assert later.pointed_out == run.pointed_out and "in 2 tests" not in later.text
    assert sorted(path.name for path in run.folder.iterdir()) == ["index.html", "pair-1.html", "pair-2.html"]


def test_wrong_usage(course):
    course.write({"work/ann/notes.txt": "Sorry"})
    for arguments, words in [
        ((), "Give a source"),
        (("work",), "nothing to compare"),
        (("work", "--starter", "work"), "cannot be the starter"),
        (("work", "-o", "work"), "both"),
    ]:
        process = course.run("similar", *arguments)
        assert process.returncode == 2 and words in process.stderr
    assert not (course.folder / "results").exists()


def test_downloads_from_platforms(course):
    course.assignment(SUMS)
    work = [*HONEST.values(), disguised(HONEST["s0"])]
    canvas = {f"name_{100 + at}_{900 + at}_solution.py": text for at, text in enumerate(work)}
    canvas["name_101_5_solution.py"] = HONEST["s2"]  # an earlier attempt
    moodle = {f"Name {at}_{100 + at}_assignsubmission_file/solution.py": text for at, text in enumerate(work)}
    gradescope = {f"submission_{at}/solution.py": text for at, text in enumerate(work)}
    people = [[100 + at] for at in range(len(work))]
    people[3].append(200)
    metadata = {
        f"submission_{at}": {":submitters": [{":sid": str(sid), ":email": f"{sid}@example.edu"} for sid in sids]}
        for at, sids in enumerate(people)
    }
    gradescope["submission_metadata.yml"] = json.dumps(metadata)
    for download in (canvas, moodle, gradescope):
        course.write({"download.zip": zipped(download)})
        for assignment in ("", "sums"):
            assert Similar(course, "download.zip", assignment=assignment).pointed_out == {("100", "108")}
