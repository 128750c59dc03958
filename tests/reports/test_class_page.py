"""class.html, in a real browser."""

from classes import HALF, REPORT, RIGHT, SUMS, WRONG, Class, hand_in

PLUGIN = """
from autograder import hookimpl
from autograder.checks.base import Check
from autograder.checks.verdict import Rank, Verdict

class Board(Check):
    key = "board"
    runs_reference = False

    def run(self, student, context):
        return student.run("SCORE")

    def score(self, observed, reference, context):
        return Verdict("passed", ranks=[Rank("Skill", observed, "desc", (observed - 1, observed + 1))])

@hookimpl
def autograder_checks():
    return [Board]
"""
BOARDS = """\
- {name: Public, points: 0, board: {}}
- {name: Private, points: 0, visibility: after_published, flag: true, board: {}}
"""
HOSTILE = "<img src=x onerror=alert(1)> #1"


def test_the_page(course, page):
    files = {"plugin.py": PLUGIN, "reference/solution.py": RIGHT, "mistakes/absolute/solution.py": HALF + "SCORE = 0"}
    course.assignment(SUMS + BOARDS, files)
    work = {"ann": RIGHT + "SCORE = 9", "bo": HALF + "SCORE = 8", "cy": HALF + "SCORE = 3", HOSTILE: WRONG}
    hand_in(course, **work, di=RIGHT + "SCORE = float('nan')")
    course.write({"roster.csv": "id\nann\nbo\ncy\ndi\ned\n"})
    run = Class(course, "work", "--roster", "roster.csv")
    errors = []
    page.on("pageerror", errors.append)
    page.goto((run.folder / "class.html").as_uri())

    def column(table, at):
        return [text.strip() for text in page.locator(f"{table} tbody td:nth-child({at})").all_inner_texts()]

    assert page.locator(".figures dd").all_inner_texts() == ["5", "5.6", "4", "0", "10"]
    assert page.locator(".histogram").get_attribute("aria-label").endswith("1, 0, 0, 0, 2, 0, 0, 0, 0, 2")
    assert column(".rates", 3)[:2] == ["80% 4/5", "40% 2/5"]
    assert page.locator(".mistakes summary").all_inner_texts() == ["2 students: absolute"]
    assert set(page.locator("#flagged a").all_inner_texts()) == {HOSTILE} and not page.locator("img").count()
    for board in (".public", ".private"):
        assert column(board, 2) == ["ann", "bo", "cy", f"{HOSTILE} broke a rule", "di"]
        assert (column(board, 1), column(board, 4)) == (["1", "2", "3", "4", "4"], ["1–2", "1–2", "3", "", ""])
        assert page.locator(f"{board} .apart a").all_inner_texts() == ["cy"]

    for order in (["0", "4", "4", "10", "10", ""], ["10", "10", "4", "4", "0", ""]):
        page.get_by_role("button", name="Total").click()
        assert column("#students", 3) == order
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.get_by_role("searchbox").fill("onerror")
    page.locator("#students tbody tr:visible a").first.click()
    assert page.title() == f"Sums: {HOSTILE}" and not errors


def test_while_marking_is_under_way(course, page):
    rule = '- {name: Rule, points: 0, flag: true, example: ">>> add(-1, 0)\\n-1"}\n'
    boards = BOARDS.replace("Private, points: 0", "Private, points: 30")
    course.assignment(SUMS + rule + boards + REPORT.replace("5", "10"), {"plugin.py": PLUGIN})
    scores = {"a": 90, "b": 91, "c": 93, "d": 1}
    hand_in(
        course, e="def add(", **{one: (HALF if one == "b" else RIGHT) + f"SCORE = {n}" for one, n in scores.items()}
    )
    roster = "id,name\na,Zoë Marsh\nb,Bo\nc,Cy\nd,Di\ne,Ed\n"
    course.write({"roster.csv": roster, "results/marks/sums.csv": "student,q/Report\na,9.5\n"})
    run = Class(course, "work", "--roster", "roster.csv")
    page.goto((run.folder / "class.html").as_uri())

    assert page.locator(".figures dd").all_inner_texts() == ["5", "30.8", "40", "0", "40"]
    assert "out of 40" in page.inner_text(".distribution") and "Report" not in page.inner_text(".rates")
    assert "9.5 / 10" in page.inner_text(".marked")
    assert (
        "compared yet" in (run.folder / page.get_by_role("link", name="Similar work").get_attribute("href")).read_text()
    )
    assert "2 flags, on 2 students" in page.inner_text("#flagged")
    assert page.inner_text("#flagged").count("SyntaxError") == 1
    assert "Does not count" in page.inner_text(".public") and "Counts for 30 points" in page.inner_text(".private")
    assert page.locator(".private tr:has(.badge) a").all_inner_texts() == ["Bo"]
    assert page.inner_text(".private .axis").split() == ["89", "94"] and "off the scale" in page.inner_text(".private")

    page.get_by_role("button", name="Passed").click()
    page.get_by_role("searchbox").fill("marsh, zoe")
    page.locator("#students tbody tr:visible a").first.click()
    page.get_by_role("link", name="Next student").click()
    assert page.title() == "Sums: b"
    page.go_back()
    page.go_back()
    assert page.locator("#students tbody tr:visible").count() == 1
    assert page.locator(".rates tbody td:first-child").all_inner_texts()[:2] == ["q: Negative", "q: Rule"]
