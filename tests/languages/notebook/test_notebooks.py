"""A notebook is graded as it would run in Jupyter."""

import base64
import json
import textwrap

import pytest
from helpers import notebook


def lab(course, tests, top="", files=None):
    spec = f"title: Lab\nfiles: [lab.ipynb]\n{top}\nquestions:\n  - id: q\n    tests:\n"
    course.write({"spec.yaml": spec + textwrap.indent(textwrap.dedent(tests), " " * 6)}, "assignments/sums")
    course.write(files or {}, "assignments/sums")


def values(**expected):
    return "".join(f'- {{name: {name}, example: ">>> {name}\\n{value}"}}\n' for name, value in expected.items())


def grade(course, *cells, files=None, options=()):
    return course.grade({"lab.ipynb": notebook(*cells), **(files or {})}, *options)


@pytest.mark.parametrize("options", [(), ("--unconfined",)])
def test_it_behaves_as_in_jupyter(course, options):
    lab(course, values(timed=1, shown=2, helped=3, read="'four'", listed="'data.txt'", name="'__main__'", waited=5))
    graded = grade(
        course,
        "import otter\ngrader = otter.Notebook('lab.ipynb')\n%matplotlib notebook\n%load_ext autoreload\n%autoreload 2",
        "%pip install no-such-package\n!pip install -q another",
        "from google.colab import drive\ndrive.mount('/content')\none = 1",
        "%%time\ntimed = one",
        "display('x')\nshown = 2\nlen?",
        "from helper import helped\nread = open('data.txt').read()",
        "found = !ls *.txt\nlisted = found[0]\nname = __name__",
        "import asyncio\nwaited = await asyncio.sleep(0, 5)",
        "grader.check_all()\ngrader.export(pdf=False)\n%run selfcheck.py",
        files={"helper.py": "helped = 3", "data.txt": "four"},
        options=options,
    )
    assert graded.score == 7, graded.text
    assert "`!pip install -q another`, `from google.colab import drive`, `drive.mount" in " ".join(graded.text.split())
    assert "failed" not in graded.text


@pytest.mark.parametrize(
    ("bad", "told"),
    [
        ("1 / 0", "ZeroDivisionError at lab.ipynb, cell 2, line 2"),
        ("input()", "It asks for input"),
        ("exit()", "It exits the program"),
        ("def f(:", "SyntaxError at lab.ipynb, cell 2, line 2"),
        ("import urllib.request; urllib.request.urlopen('http://127.0.0.1:9')", "OSError at lab.ipynb, cell 2"),
        ("while True: pass", "stopped at its limit of 0.3 s"),
        ("sum(range(10**12))", "stopped at its limit of 0.3 s"),
        ("import os; os._exit(3)", "exited"),
        ("big = [bytearray(b'x') * 2**20 for _ in range(400)]", "Out of memory"),
    ],
)
def test_a_failure_ends_only_its_cell_and_is_named_by_the_tests_that_it_spoils(course, bad, told):
    limits = "limits: {cell: 0.3}" if "its limit" in told else "limits: {memory: 200}"
    lab(course, values(before=1, lost=2, built=3, after=4, wrong=5), limits)
    graded = grade(
        course, "before = 1\nlost = 0", f"# a remark\n{bad}\nlost = 2", "built = lost + 1", "after = wrong = 4"
    )
    assert [name for name, outcome in graded.outcomes.items() if outcome == "passed"] == ["before", "after"]
    for name in ("lost", "built"):
        assert "depends on cell 2" in graded.tests[name]["output"]
        assert told in graded.tests[name]["output"]
    assert "depends on" not in graded.tests["wrong"]["output"]


def test_the_whole_notebook_has_a_limit_and_tests_have_their_own(course):
    lab(course, values(first=1, last=2), "limits: {time: 0.2, cell: 0.4, prepare: 0.7}")
    graded = grade(course, "first = 1", "while True: pass", "while True: pass", "last = 2")
    assert graded.outcomes == {"first": "passed", "last": "exception"}
    assert "the notebook had used its 0.7 s" in graded.tests["last"]["output"]


PLACES = r"""
- {name: end, example: ">>> x\n[4]"}
- {name: tag, at: third, example: ">>> x\n[3]"}
- {name: check, at: q1, example: ">>> x\n[2]"}
- {name: endless, at: q1, limits: {time: 0.2}, example: ">>> sum(range(10**12))\n0"}
- {name: again, at: q1, example: ">>> x\n[2]"}
- {name: deleted, at: nowhere, example: ">>> x\n[4]"}
"""


@pytest.mark.parametrize(
    "first", ["", "import threading, time\nthreading.Thread(target=time.sleep, args=[99]).start()"]
)
def test_a_test_runs_at_its_place_whether_or_not_the_notebook_can_be_forked(course, first):
    lab(course, PLACES)
    graded = grade(
        course,
        first,
        "x = [1]",
        "grader.check('q1')",
        "x = [2]",
        'grader.check("q1")',
        {"source": "x = [3]", "metadata": {"tags": ["third"]}},
        "x = [4]\n# grader.check('q1')",
        {"source": "x = [5]", "metadata": {"tags": ["otter_ignore"]}},
    )
    assert graded.outcomes == dict.fromkeys(graded.outcomes, "passed") | {"endless": "timeout"}


def test_it_runs_once_and_no_test_changes_it(course):
    tests = "".join(f'- {{name: t{n}, at: p{n // 2}, example: ">>> x.append(0); x\\n[0]"}}\n' for n in range(4))
    lab(course, tests + "- {name: a, at: p0, written: token}\n- {name: b, written: token}")
    graded = grade(course, "import os\nx, token = [], os.urandom(8).hex()", "#\ng.check('p0')", "g.check('p1')")
    assert graded.score == 6
    staff = graded.read("staff.html")
    assert (
        max(staff.count(word) for word in set(staff.replace("<", " ").replace(">", " ").split()) if _is_token(word))
        == 2
    )


def _is_token(word):
    return len(word) == 16 and set(word) <= set("0123456789abcdef")


def test_a_hidden_test_cannot_reach_a_visible_one_or_the_notes(course):
    lab(
        course,
        '- {name: secret, at: q, visibility: hidden, example: ">>> f(987654)\\n1"}\n'
        '- {name: open, example: ">>> seen\\n1"}',
    )
    keep = "log = open('lab.ipynb')\nseen = []\ndef f(x): seen.append(x)"
    graded = grade(course, keep, "g.check('q')", "raise ValueError(seen)")
    assert "Cell 3 of lab.ipynb failed" in graded.text
    assert "987654" not in graded.read("report.html")


def test_code_can_run_before_each_cell(course):
    lab(course, values(same=True), "before_each_cell: import random; random.seed(3)")
    assert grade(course, "a = random.random()", "same = a == random.random()").score == 1


def test_every_kind_of_check_works_on_its_names(course):
    files = {
        "reference/lab.ipynb": notebook("def add(a, b):\n    return a + b", "why = 'so'"),
        "mistakes/minus.yaml": "hint: You subtract.\nchanges: [{find: a + b, put: a - b}]",
        "test_add.py": "from lab import add\ndef test_add():\n    assert add(1, 2) == 3\n",
    }
    tests = """
        - {name: cases, cases: {code: "add(a, 2)", inputs: [{a: "1"}]}}
        - {name: written, written: why}
        - {name: suite, pytest: test_add.py}
    """
    lab(course, tests, files=files)
    assert grade(course, "1 / 0", "%time add = lambda a, b: b + a", "why = 'because'").score == 3
    wrong = grade(course, "def add(a, b): return a - b", "why = 1")
    assert wrong.score == 1
    assert "You subtract." in wrong.text


def test_saved_outputs_are_not_believed(course):
    lab(course, values(x=4))
    saved = [{"output_type": "execute_result", "data": {"text/plain": "4"}, "metadata": {}, "execution_count": 1}]
    assert grade(course, {"source": "x = 5\nx", "outputs": saved}).score == 0


RIGHT = notebook("x = 4")
OLD = {"nbformat": 3, "nbformat_minor": 0, "metadata": {}}
OLD["worksheets"] = [{"cells": [{"cell_type": "code", "input": "x = 4", "language": "python", "outputs": []}]}]


@pytest.mark.parametrize("data", [b"\xef\xbb\xbf" + RIGHT, RIGHT.decode().encode("utf-16"), json.dumps(OLD).encode()])
def test_other_ways_of_saving(course, data):
    lab(course, values(x=4))
    assert course.grade({"Lab (1).ipynb": data}).score == 1


@pytest.mark.parametrize(
    ("data", "told"),
    [
        (RIGHT[:-9], "is damaged at line 1"),
        (b"", "is empty"),
        (b"<!DOCTYPE html>", "is a web page"),
        (b"{\n<<<<<<< HEAD\n", "merge conflict"),
        (b"[" * 100_000, "is damaged"),
        (b'{"cells": 3}', "has no cells"),
        (notebook(*["1"] * 5001), "more than 5,000 cells"),
        (notebook("x <- 4", kernelspec={"language": "R"}), "a notebook for R"),
    ],
    ids=range(8),
)
def test_a_notebook_that_cannot_be_run_says_why(course, data, told):
    lab(course, values(x=4))
    graded = course.grade({"lab.ipynb": data})
    assert (graded.score, graded.status) == (0, 0)
    assert told in " ".join(graded.text.split())


def test_a_notebook_handed_in_for_a_python_file_is_graded_with_a_note(course):
    course.assignment('- {name: add, example: ">>> add(1, 2)\\n3"}\n- {name: run, program: {stdout: "hello"}}')
    graded = course.grade({"Untitled.ipynb": notebook("%time print('hello')", "def add(a, b): return a + b")})
    assert graded.score == 2, graded.text
    assert "Untitled.ipynb was graded as solution.py" in graded.text
    scratch = course.grade({"solution.ipynb": notebook("oops", "def add(a, b): return a + b")}, student="kim")
    assert scratch.outcomes["add"] == "passed"


def test_an_allowed_package_that_is_missing_is_our_fault(course):
    lab(course, values(x=4), "packages: [not_installed_here]")
    assert grade(course, "import not_installed_here\nx = 4").outcomes == {"x": "error"}


WIDE = base64.b64encode(b"GIF89a\xc8\0\1\0\0\0\0,\0\0\0\0\1\0\1\0\0\2\2D\1\0;").decode()
PLOTS = [
    "import matplotlib\nmatplotlib.use('TkAgg')\nimport matplotlib.pyplot as plt\nplt.plot([1, 2])\nx = 4",
    "import pandas as pd\npd.Series([2, 1]).plot()\nplt.show()\nplt.hist([1]);",
    "from IPython.display import HTML, Markdown\ndisplay(Markdown('my **answer**'), HTML('<script>alert(1)</script>'))",
    {
        "cell_type": "markdown",
        "source": "# A *title* $a_1 * b_2*$\n<img src=x onerror=alert(2)> [go](javascript:alert(3))",
    },
    {
        "cell_type": "markdown",
        "source": "![](attachment:a)",
        "attachments": {"a": {"image/gif": WIDE, "image/png": '"'}},
    },
    "7 * 6",
    "y = Out[4]",
]


def test_staff_see_our_own_plots_and_nothing_of_the_students_is_active(course, page):
    lab(course, values(x=4, y=42), "packages: [pandas, matplotlib]")
    graded = grade(course, *PLOTS)
    assert graded.score == 2, graded.text
    page.on("dialog", lambda dialog: pytest.fail(dialog.message))
    page.goto((graded.folder / "staff.html").as_uri())
    notebook = page.locator(".notebook").first
    assert notebook.locator("img").evaluate_all("all => all.map(one => one.naturalWidth > 100)") == [True] * 4
    assert notebook.locator("script, a").count() == 0
    assert notebook.locator("h1 em").text_content() == "title"
    for text in ("$a_1 * b_2*$", "my **answer**\n<script>alert(1)</script>", "<img src=x onerror"):
        assert text in notebook.text_content()


@pytest.mark.parametrize(
    "also",
    ["", "import threading, time\nthreading.Thread(target=time.sleep, args=[99]).start()"],
    ids=["file", "thread"],
)
def test_no_test_changes_what_the_next_one_meets(course, also):
    twice = "- {name: %s, at: %s, example: \">>> x.append(0); x, file.readline()\\n([0], 'b\\\\n')\"}\n"
    lab(course, twice % ("a", "p") + twice % ("b", "p") + twice % ("c", "q") + values(rest="'b\\\\nc\\\\n'"))
    opened = "x, file = [], open('rows.txt', 'rb', buffering=0)\nfile = Lines(file)\nfile.readline()"
    lines = "class Lines:\n    def __init__(self, raw): self.readline = lambda: raw.readline().decode()"
    cells = also, lines, opened, "g.check('p')", "g.check('q')", "rest = file.readline() + file.readline()"
    graded = grade(course, *cells, files={"rows.txt": "a\nb\nc\n"})
    assert graded.score == 4, graded.text


def test_a_test_says_where_it_ran_when_its_check_was_moved_or_deleted(course):
    lab(course, '- {name: t, at: q, example: ">>> x\\n1"}')
    assert "before cell 2 sets what it uses" in grade(course, "g.check('q')", "x = 1").tests["t"]["output"]
    assert "as no cell checks q. By then, cell 2 had set" in grade(course, "x = 1", "x = 5").tests["t"]["output"]
    assert "This test ran" not in grade(course, "x = 5", "g.check('q')", "x = 1").tests["t"]["output"]


def test_without_the_wall_the_tests_run_at_their_places_too(course):
    lab(course, '- {name: a, at: p, example: ">>> x\\n1"}\n' + values(x=2))
    assert grade(course, "x = 1", "g.check('p')", "x += 1", options=["--unconfined"]).score == 2
