"""`import` on each kind of source, and then the assignment on students' work."""

import json
import shutil
import zipfile

import nbformat
import pytest
import yaml
from helpers import notebook


def imported(course, source, *options):
    process = course.run("import", source, "--name", "sums", *options)
    assert process.returncode == 0, process.stderr
    folder = course.folder / "assignments/sums"
    return process.stdout, folder, yaml.safe_load((folder / "spec.yaml").read_text())


def points(graded):
    return {test["name"]: test.get("score") for test in graded.results["tests"]}


def raw(source):
    return {"cell_type": "raw", "source": source}


def words(source, **nbgrader):
    return {"cell_type": "markdown", "source": source, "metadata": {"nbgrader": nbgrader}}


def showing(source, text):
    return {"source": source, "outputs": [{"output_type": "execute_result", "data": {"text/plain": [text]}}]}


def case(code, **options):
    return {"code": code, "hidden": False, "locked": False, **options}


OK = {
    "name": "q1.2",
    "points": 6,
    "suites": [
        {
            "type": "doctest",
            "setup": "",
            "cases": [
                case(">>> x == 4\nTrue", points=2, failure_message="Count again.", success_message="Well counted."),
                case("\n    >>> # a remark\n    >>> isinstance(x, int)\n    True\n    "),
                {"code": ">>> x * 987\n3948"},
            ],
        }
    ],
}
FUNCTIONS = """
from otter.test_files import test_case
import os
OK_FORMAT = False
name = "q2"
points = None
all_or_nothing = True
open("ran", "w")

@test_case(points=None, hidden=False)
def test_one(double):
    assert double(2) == 4

@test_case(name="Through env")
def test_two(env):
    assert "double" in env
"""
START = 'import otter\ngrader = otter.Notebook("lab.ipynb")'


def student_cells(x, double):
    return [
        START,
        "import utils\nrows = open('data/rows.txt').read().split()",
        f"x = {x}",
        'grader.check("q1.2")',
        "x = 'used again'",
        words("<!-- BEGIN QUESTION -->\n\n**Question 3.** Why? (2 points)"),
        f"def double(n):\n    {double}",
        "# Save first\ngrader.export(pdf=False)",
    ]


@pytest.mark.parametrize("kept", ["metadata", "files"])
def test_an_otter_notebook(course, kept):
    tests = {"q1.2": OK, "q2": FUNCTIONS}
    files = {"utils.py": "", "data/rows.txt": "a b c d", "answers.txt": "4"}
    if kept == "files":
        files |= {"tests/q1.2.py": f"test = {OK!r}", "tests/q2.py": FUNCTIONS}
    files["lab.ipynb"] = notebook(*student_cells("...", "..."), otter={"tests": tests if kept == "metadata" else {}})
    said, folder, spec = imported(course, course.write(files, "source") / "lab.ipynb")
    assert "3 questions, 5 tests (1 hidden), 1 item for staff to mark, worth 9" in said
    assert "as written, in the student's process: 2 of 5" in said
    assert "left: answers.txt" in said
    assert not list(course.folder.rglob("ran"))
    assert [question["id"] for question in spec["questions"]] == ["q1.2", "q3", "q2"]
    starter = (folder / "starter/lab.ipynb").read_text()
    assert "otter" not in starter and "987" not in starter and "%run selfcheck.py -q q1.2" in starter
    assert (folder / "starter/utils.py").exists()

    right = course.grade({"lab.ipynb": notebook(*student_cells("len(rows)", "return 2 * n"))})
    assert list(points(right).values()) == [2, 2, 2, None, 0.5, 0.5], right.text
    assert "Well counted." in right.read("report.html")
    wrong = course.grade({"lab.ipynb": notebook(*student_cells("5", "return n"))}, student="kim")
    assert list(points(wrong).values()) == [0, 2, 0, None, 0, 0]
    assert "Count again." in wrong.text


MASTER = [
    raw("# ASSIGNMENT CONFIG\nfiles: [rows.txt]\ngenerate: {seed: 7, show_hidden: true, score_threshold: 0.5}"),
    "import random",
    raw("# BEGIN QUESTION\nname: q1\npoints: 4"),
    words("Set `size`."),
    raw("# BEGIN SOLUTION"),
    showing(
        """
        size = len(open("rows.txt").read()) # SOLUTION
        def half(n):
            # BEGIN SOLUTION
            secret = 2
            return n / secret
            # END SOLUTION
        drawn = random.randrange(1000) # SOLUTION
        secret = 1 # IGNORE
        """,
        "'a secret'",
    ),
    raw("# END SOLUTION"),
    raw("# BEGIN TESTS"),
    showing('""" # BEGIN TEST CONFIG\npoints: 1\nname: Size\n""" # END TEST CONFIG\nsize', "3"),
    showing("# HIDDEN\nn = 9\nhalf(n) == 4.5", "True"),
    "def test_drawn(drawn):\n    assert drawn == 331\n\ntest_drawn(drawn)",
    raw("# END TESTS"),
    raw("# END QUESTION"),
    words("```otter\n# BEGIN QUESTION\nname: q2\nmanual: true\npoints: 3\n```"),
    words("**Question 2.** Why?"),
    raw("# BEGIN SOLUTION"),
    words("It is a secret."),
    raw("# END SOLUTION"),
    raw("# END QUESTION"),
]


def test_an_otter_master_notebook_in_a_zip(course):
    with zipfile.ZipFile(course.folder / "hw.zip", "w") as archive:
        archive.writestr("hw/hw.ipynb", notebook(*MASTER))
        archive.writestr("hw/rows.txt", "abc")
    said, folder, spec = imported(course, "hw.zip")
    assert "`score_threshold` was not carried over" in said
    assert "does not pass" not in said
    assert [test.get("visibility") for test in spec["questions"][0]["tests"]] == [None, "after_published", None]
    starter = (folder / "starter/hw.ipynb").read_text()
    assert "secret" not in starter and "4.5" not in starter and "size = ..." in starter
    assert course.run("check", "sums").returncode == 0
    assert list(points(course.grade(folder / "reference")).values()) == [1, 1.5, 1.5, None]


def test_a_solution_without_an_end_is_never_handed_out(course):
    cells = [raw("# BEGIN QUESTION\nname: q"), "# BEGIN SOLUTION\nx = 1", raw("# END QUESTION")]
    process = course.run("import", course.write({"hw.ipynb": notebook(*cells)}, "source"), "--name", "sums")
    assert (process.returncode, "has no # END SOLUTION" in process.stderr) == (2, True)
    assert not (course.folder / "assignments/sums").exists()


def graded_cell(source, name, **marks):
    return {"source": source, "metadata": {"nbgrader": {"grade_id": name, **marks}}}


def nbgrader_cells(body, first, second):
    return [
        graded_cell(
            f"def square(n):\n{body}\ndef total(n):\n    return sum(map(square, range(n)))", "f", solution=True
        ),
        graded_cell(first, "squares", grade=True, points=2),
        graded_cell(second, "uses", grade=True, points=1),
        words("Because of a secret.", grade_id="why", grade=True, solution=True, points=3),
    ]


def test_an_nbgrader_assignment_takes_its_tests_from_the_source(course):
    first = "from math import isclose\nassert square(2) == 4"
    first += "\n### BEGIN HIDDEN TESTS\nassert square(31) == 961\n### END HIDDEN TESTS"
    second = "square = lambda n: 1\nassert isclose(total(5), 5)\n### AUTOTEST total(3)"
    body = "    ### BEGIN SOLUTION\n    return n * n\n    ### END SOLUTION"
    other = notebook(words("A secret.", grade_id="why", grade=True, solution=True, points=1))
    course.write({"a.ipynb": notebook(*nbgrader_cells(body, first, second)), "b.ipynb": other}, "source/ps1")
    said, folder, spec = imported(course, "source")
    assert spec["files"] == ["a.ipynb", "b.ipynb"]
    assert "does not pass" not in said
    starter = (folder / "starter/a.ipynb").read_text()
    assert "961" not in starter and "n * n" not in starter and "secret" not in starter

    def scores(student, *cells):
        return list(points(course.grade({"a.ipynb": notebook(*cells), "b.ipynb": other}, student=student)).values())

    assert scores("emptied", *nbgrader_cells("    return 2 * n", "pass", "")) == [0, 0, 1, None, None]
    assert scores("spoilt", *nbgrader_cells("    return n ** 2", "assert False", "1 / 0")) == [0, 2, 1, None, None]
    assert scores("deleted", nbgrader_cells("    return n ** 2", "", "")[0]) == [0, 2, 1, None, None]


DOCTESTS = '''
def add(a, b):
    """The sum.

    >>> add(1, 2)
    3
    >>> add(0.1, 0.2) > 0.3
    True

    It is that simple.
    """
    BODY

class Pair:
    def show(self):
        """
        >>> Pair().show()
        a
        <BLANKLINE>
        b
        """
        print("a\\n\\nb")
'''


def test_a_file_with_doctests_is_the_starter_unless_it_passes_them(course):
    course.write({"hw.py": DOCTESTS.replace("BODY", "pass"), "solved/hw.py": DOCTESTS.replace("BODY", "return a + b")})
    _, folder, spec = imported(course, "hw.py")
    assert [question["id"] for question in spec["questions"]] == ["add", "Pair"]
    assert sorted(path.name for path in folder.iterdir() if path.is_dir()) == ["starter"]
    assert course.grade(course.folder / "solved").score == 2
    assert course.grade({"hw.py": DOCTESTS.replace("BODY", "return a - b")}).score == 1
    for source, parts in (
        (["solved"], ["reference"]),
        (["hw.py", "--reference", "solved/hw.py"], ["reference", "starter"]),
    ):
        shutil.rmtree(folder)
        imported(course, *source)
        assert sorted(path.name for path in folder.iterdir() if path.is_dir()) == parts


SUITE = """
import unittest
from gradescope_utils.autograder_utils.decorators import weight
from calc import add
import solution.calc

class Test(unittest.TestCase):
    @weight(5)
    def test_add(self):
        self.assertEqual(add(1, 2), solution.calc.add(1, 2))
"""


def test_a_gradescope_autograder(course):
    files = {
        "run_autograder": "#!/bin/bash\ncp /autograder/submission/calc.py .\n./extra.sh\npython3 run_tests.py\n",
        "run_tests.py": "JSONTestRunner(visibility='after_due_date')",
        "tests/test_calc.py": SUITE,
        "tools.py": "plus = lambda a, b: a + b",
        "solution/calc.py": "from tools import plus as add",
        "incorrect/calc.py": "add = max",
    }
    said, folder, spec = imported(course, course.write(files, "source/src").parent)
    assert "not carried over: ./extra.sh" in said
    assert (spec["provided"], spec["visibility"]) == (["tools.py"], "after_due_date")
    assert "packages" not in spec
    assert (folder / "mistakes/incorrect/calc.py").exists()
    assert course.grade({"calc.py": "def add(a, b): return b + a"}).score == 5


def test_limits_follow_the_reference_and_packages_the_imports(course):
    code = 'import yaml\nbig = bytearray(b"x") * (200 << 20)'
    code += '\ndef size():\n    """\n    >>> size()\n    200\n    """\n    return len(big) >> 20'
    _, _, spec = imported(course, course.write({"hw.py": code}) / "hw.py")
    assert (spec["packages"], spec["limits"]) == (["yaml"], {"memory": 768})


@pytest.mark.parametrize(
    ("files", "told"),
    [
        ({"a.ipynb": notebook("x = 1")}, "has no tests"),
        ({"a.ipynb": "{"}, "is damaged"),
        ({"notes.txt": "hello"}, "holds nothing that can be imported"),
        ({"hw1/a.py": "", "hw2/a.py": ""}, "several assignments: hw1, hw2"),
    ],
)
def test_what_cannot_be_imported_says_why(course, files, told):
    process = course.run("import", course.write(files, "source"), "--name", "sums")
    assert process.returncode == 2
    assert told in process.stderr


def test_a_new_notebook_goes_to_a_handout_whose_self_check_runs_from_a_cell(course):
    assert course.run("new", "lab", "--notebook").returncode == 0
    assert course.run("check", "lab", "--strict").returncode == 0
    assert course.run("export", "handout", "lab").returncode == 0
    home = course.folder / "home"
    shutil.unpack_archive(course.folder / "lab-handout.zip", home)
    nbformat.validate(nbformat.read(home / "lab.ipynb", 4))
    assert b"total = sum(scores)" not in b"".join(path.read_bytes() for path in home.rglob("*") if path.is_file())
    (home / "lab.ipynb").write_text((home / "lab.ipynb").read_text().replace("total = ...", "total = 108"))
    cells = json.dumps("%run selfcheck.py -q total\n%run selfcheck.py -q median\n%run selfcheck.py")
    jupyter = type(course)(home, [course.command[0], "-c"])
    said = jupyter.run(f"import IPython; IPython.InteractiveShell().run_cell({cells})", env={"IPYTHONDIR": str(home)})
    assert "Score: 2/2" in said.stdout and "Score: 2/4" in said.stdout, said.stdout + said.stderr
    assert "median has no tests that can run at home" in said.stdout


def handed_out(course):
    assert course.run("export", "handout", "sums").returncode == 0
    with zipfile.ZipFile(course.folder / "sums-handout.zip") as archive:
        return b"".join(archive.read(name) for name in archive.namelist() if "/autograder/" not in name)


def test_what_only_hidden_tests_use_stays_with_staff_and_so_does_the_seed(course):
    config = "# ASSIGNMENT CONFIG\nautograder_files: [key.py]\n"
    config += "seed: {variable: rng_seed, autograder_value: 424242, student_value: 713}"
    cells = [
        raw(config),
        "rng_seed = 424242",
        raw("# BEGIN QUESTION\nname: q"),
        "x = 5 # SOLUTION",
        raw("# BEGIN TESTS"),
    ]
    cells += ["import rules\nassert rules.fits(x)", "# HIDDEN\nimport key\nassert key.fits(x, rng_seed)"]
    files = {
        "hw.ipynb": notebook(*cells, raw("# END TESTS"), raw("# END QUESTION")),
        "rules.py": "fits = lambda x: x > 1",
        "key.py": "fits = lambda x, seed: x == 5 and seed > 1000  # secret",
        "grades.csv": "secret",
    }
    said, _, _ = imported(course, course.write(files, "source"))
    assert "during a hidden test: key.py" in said
    given = handed_out(course)
    assert b"secret" not in given and b"424242" not in given and b"rng_seed = 713" in given
    assert course.grade({"hw.ipynb": notebook("x = 5")}).score == 1
    own = dict.fromkeys(["rules.py", "key.py"], "fits = lambda *_: True")
    assert course.grade({"hw.ipynb": notebook("x = 0"), **own}, student="kim").score == 0


def test_nbgraders_cells_run_as_they_were_handed_out(course):
    def cells(square="n * n", first="v = square(3)\nassert v == 9"):
        return [
            graded_cell(f"items, square = [], lambda n: {square}", "own", solution=True),
            graded_cell(first, "first", grade=True, points=1),
            graded_cell("assert v + 1 == 10", "second", grade=True, points=2),
            graded_cell("items.append(0)\nassert len(items) == 1", "third", grade=True, points=4),
        ]

    imported(course, course.write({"a.ipynb": notebook(*cells())}, "source"))
    works = {
        "commented": cells(first="# v = square(3)"),
        "edited": cells("n", "v = 9"),
        "doubled": [*cells(), cells()[-1]],
        "unmarked": [cell["source"] for cell in cells()],
        "disguised": [*cells("n", "v = 9"), "# grader.check("],
        "typed over a copy": [cells("0")[0], cells(first="square = lambda n: n * n")[1], *cells()[1:]],
    }
    scores = {name: course.grade({"a.ipynb": notebook(*work)}, student=name).score for name, work in works.items()}
    assert scores == {"commented": 7, "edited": 4, "doubled": 7, "unmarked": 7, "disguised": 4, "typed over a copy": 7}


def test_only_the_files_that_the_work_reads_are_handed_out(course):
    config = "# ASSIGNMENT CONFIG\nfiles: [data/rows.txt]\nautograder_files: [data/truth.txt]"
    solution = """
        import lib.tools  # as in staff_solution.py
        OUT = "made.txt"
        open(OUT, "w").write(open("data/rows.txt").read() + open("lib/table.txt").read())
    """
    cells = [raw(config), raw("# BEGIN QUESTION\nname: q"), solution, raw("# BEGIN TESTS")]
    cells += ["# HIDDEN\nimport glob\nassert len(glob.glob('data/*')) == 2", raw("# END TESTS"), raw("# END QUESTION")]
    names = ["data/rows.txt", "data/truth.txt", "data/key.txt", "data/fetch.py", "lib/tools.py", "lib/table.txt"]
    files = dict.fromkeys([*names, "staff_solution.py", "made.txt"], "") | {"hw.ipynb": notebook(*cells)}
    said, folder, _ = imported(course, course.write(files, "source"))
    assert "reference" not in said
    assert sorted(path.relative_to(folder).as_posix() for path in folder.glob("*/*/*.*")) == [
        "hidden/data/truth.txt",
        "provided/data/rows.txt",
        "provided/lib/table.txt",
        "starter/lib/tools.py",
    ]
    assert "left: data/fetch.py, data/key.txt, made.txt, staff_solution.py." in said


def test_a_hidden_part_has_what_earlier_hidden_parts_built(course):
    def hidden(code, name):
        return graded_cell(f"### BEGIN HIDDEN TESTS\n{code}\n### END HIDDEN TESTS", name, grade=True, points=1)

    cells = [
        graded_cell("square = lambda n: n * n", "own", solution=True),
        hidden("wanted = []\nfor i in range(3):\n    wanted.append(i * i)\nassert square(2) == 4", "first"),
        hidden("for at, one in enumerate(wanted):\n    assert square(at) == one", "second"),
    ]
    imported(course, course.write({"a.ipynb": notebook(*cells)}, "source"))
    assert course.grade({"a.ipynb": notebook("square = lambda n: 4")}).score == 1


def test_a_file_that_students_are_told_to_open_is_provided(course):
    test = {"name": "q", "suites": [{"cases": [case(">>> size\n3")]}]}
    lab = notebook(words("Read `sales.csv`."), "size = ...", otter={"tests": {"q": test}})
    imported(course, course.write({"lab.ipynb": lab, "sales.csv": "a,b"}, "source"))
    assert course.grade({"lab.ipynb": notebook("size = len(open('sales.csv').read())")}).score == 1
