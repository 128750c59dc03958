"""`source`: rules about how code is written, and the course's linter."""

import shutil
import sysconfig
import textwrap

import pytest
from classes import Class
from helpers import notebook

from autograder.checks.source.inside import uses


def lines(code, rule, function="", **others):
    """Where a rule is surely broken; None if there is no telling."""
    sources = {f"{name}.py": textwrap.dedent(text).encode() for name, text in {"main": code, **others}.items()}
    _, found = uses.find(sources, ["main.py"], function, [rule])
    sure = sorted({line for how in (uses.SURE, uses.IMPORTED) for _, line in found[rule].get(how, ())})
    return None if not sure and uses.PERHAPS in found[rule] else sure


SOLVE = "numpy.linalg.solve"
STACK = "class S:\n def __init__(self): self.items = []\n def sort(self): pass\n"


@pytest.mark.parametrize(
    ("rule", "code", "expected"),
    [
        ("sorted", "def f(x):\n return sorted(x)", [2]),
        ("sorted", "# sorted(x)\n'sorted(x)'\ndef f(x: sorted, sorted):\n return sorted, x.sorted", []),
        ("sorted", "def f(x):\n sorted = []\n return [sorted for _ in x]", []),
        ("sorted", "def f(x):\n return sorted(x)\ndef sorted(x): pass", []),
        ("sorted", "def f():\n sorted = 1\ndef g(x):\n return sorted(x)", [4]),
        ("sorted", "class A:\n def sorted(self, x):\n  return sorted(x)", [3]),
        ("sorted", "keep = sorted\ndef sorted(x): return keep(x)", [1, 2]),
        ("sorted", "sorted = sorted([2, 1])", [1]),
        ("sorted", "def f(x, sorted=sorted): pass", [1]),
        ("sorted", "[sorted for sorted in sorted([])]", [1]),
        ("sorted", "def f(x): return sorted(x)\nif __name__ == '__main__':\n sorted = f([])", [1]),
        ("sorted", "def f():\n global sorted\n sorted = True\ndef g(): return sorted", []),
        ("sorted", "import builtins as b\nb.sorted\ngetattr(b, 'sorted')\n__builtins__['sorted']", [2, 3, 4]),
        ("sorted", "x = []\neval('sorted(x)')\nf'{sorted(x)}'", [2, 3]),
        ("sum", "from numpy import *\nsum([])", []),
        ("sum", "from math import *\nsum([])", [2]),
        (SOLVE, "from numpy.linalg import solve as s\ns(1, 2)", [1, 2]),
        (SOLVE, "import numpy as np\nla = np.linalg\nla.solve(1, 2)\nla.inv(1)", [3]),
        (SOLVE, "from numpy import linalg\ndef f():\n linalg.solve(1, 2)", [3]),
        (SOLVE, "from numpy.linalg import *\nsolve(1, 2)", [2]),
        (SOLVE, "import numpy as np\ndef solve(): pass\nsolve()\ndef f(np): np.linalg.solve()", []),
        (SOLVE, "import importlib\nimportlib.import_module('numpy.linalg').solve", [2]),
        ("heapq", "import os, heapq as h\n__import__('heapq')\nheapq2 = 1", [1, 2]),
        (".sort", "def sort(x):\n x.sort()\nsort([])\nlist.sort([])\ngetattr([], 'sort')()", [2, 4, 5]),
        (".sort", STACK + "S().sort()\ns = S()\ns.sort()", []),
        (".sort", STACK + " def other(self):\n  self.sort()\n  self.items.sort()", [6]),
        (".sort", STACK + "def f(x): x.sort()", None),
        (".sort", "class L(list):\n def f(self): self.sort()", [2]),
        (".count", "class C:\n def f(self):\n  self.count = 0\n  self.count += 1\ndef g(c): return c.count", []),
        (".join", "import os\nos.path.join('a')\n''.join([])", [3]),
        ("loops", "for x in []: pass\nwhile 0: pass\nsum(x for x in [])", [1, 2, 3]),
        ("for", "[x for x in []]", []),
        ("globals", "x = 1\ndef f():\n global x\nglobals()", [3]),
        ("**", "x = 2\nx **= 2\nf(**x)", [2]),
        ("recursion", "def f(n): return g(n)\ndef g(n): return [f(x) for x in n]\ndef h(): f(1)", [1, 2]),
        ("recursion", "f = lambda n: f(n - 1)", [1]),
        ("recursion", "def f(f): return f(1)\ndef g(): g.calls = 1", []),
        ("recursion", "class V:\n def __init__(s): super().__init__()\n def __add__(s, o): return V()", []),
        ("recursion", "class S:\n def __init__(s): s.a = []\n def pop(s): return s.a.pop()", []),
        ("recursion", "class T:\n def add(s):\n  s.left = T()\n  s.left.add()", [4]),
        ("recursion", "class M:\n def fit(s, model): model.fit()", None),
    ],
)
def test_a_rule_goes_by_what_a_name_means(rule, code, expected):
    assert lines(code, rule) == expected


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("def f(x): return g(x)\ndef g(x): return sorted(x)\ndef h(x): return sorted(x)\nsorted([])", [2]),
        ("def f(x): return sorted(x)\ndef f(x): return x", []),
        ("f = sorted", [1]),
        ("from functools import partial\ng = partial(sorted)\ndef f(x): return g(x)", [2]),
        ("WAYS = {'up': sorted}\ndef f(x): return WAYS['up'](x)", [1]),
        ("def g(x): return sorted(x)\nSTEPS = [g]\ndef f(x):\n for step in STEPS: step(x)", [1]),
        ("DATA = [sorted([2, 1])]\ndef f(x): return DATA[0]", []),
        ("class A:\n def a(s): sorted([])\n def b(s): sorted([])\ndef f(): A().b()", [3]),
        ("import helper\ndef f(x): return helper.g(x)", [3]),
        ("from helper import g as f", [3]),
        ("from helper import *\ndef f(x): return g(x)", [3]),
    ],
)
def test_a_function_counts_with_the_helpers_that_it_calls(code, expected):
    assert lines(code, "sorted", "f", helper="def h(x): return sorted(x)\n\ndef g(x): return sorted(x)") == expected


def test_helpers_can_be_left_out():
    source = b"def f(n): return g(n)\ndef g(n):\n while n: f(n)"
    _, found = uses.find({"a.py": source}, ["a.py"], "f", ["while", "recursion"], helpers=False)
    assert (found["while"], found["recursion"]) == ({}, {uses.SURE: [("a.py", 1)]})


NO_LOOPS = """
    title: Distances
    files: [solution.py]
    packages: [numpy]
    questions:
      - id: distances
        all_or_nothing: true
        tests:
          - name: Right
            points: 5
            example: |
              >>> import numpy as np
              >>> norms(np.array([[3, 4], [5, 12]])).tolist()
              [5.0, 13.0]
              >>> norms(np.array([[0, 2]])).tolist()
              [2.0]
          - name: No loops
            points: 0
            source: {function: norms, forbid: [loops, numpy.linalg]}
"""
NORMS = "import numpy as np\ndef norms(rows):\n    return np.sqrt((rows * rows).sum(axis=1))\n"


def test_no_loops_from_new_to_a_report(course):
    assert course.run("new", "sums").returncode == 0
    (course.folder / "assignments/sums/mistakes/rounds_down.yaml").unlink()
    files = {"spec.yaml": NO_LOOPS, "reference/solution.py": NORMS, "starter/solution.py": "def norms(rows): ...\n"}
    course.write(files, "assignments/sums")
    done = course.run("check", "sums", "--strict", "--changes", 0)
    assert done.returncode == 0, done.stdout
    assert course.grade(NORMS + "for row in []:\n    pass\n").score == 5
    work = {
        "solution.py": "from mine import each\ndef norms(rows):\n    return each(rows)\n",
        "mine.py": "import numpy\ndef each(rows):\n    return numpy.array([(r @ r) ** 0.5 for r in rows])\n",
    }
    result = course.grade(work, student="loops")
    assert result.score == 0 and result.outcomes == {"Right": "passed", "No loops": "wrong"}
    assert "may not use a loop, and does at mine.py, line 3." in result.read("report.html")


def test_what_cannot_be_read_never_passes_and_nothing_is_run(course):
    course.assignment("- {name: rule, source: {forbid: [sorted], require: [recursion]}}")
    right = "def f(n):\n    return f(n - 1)\n"
    cases = {
        "shadows": (right + "raise SystemExit\n", "passed", ""),
        "lacks": ("x = 1\n", "wrong", "Your code must use recursion, and does not."),
        "syntax": ("x = 1\ndef f(:\n", "exception", "solution.py, line 2"),
        "deep": (right + "x = " + "1 + " * 100_000 + "1\n", "unsettled", "too long or too deeply nested"),
        "long": (right + "#" * (1 << 20), "unsettled", "too long"),
    }
    work = {f"{student}/solution.py": code for student, (code, _, _) in cases.items()}
    course.write(work | {"shadows/ast.py": "raise SystemExit", "shadows/warnings.py": "1/0"}, "work")
    graded = Class(course, "work")
    for student, (_, outcome, words) in cases.items():
        (test,) = graded.results(student)["tests"]
        assert test["extra_data"]["outcome"] == outcome and words in test["output"], student


def test_the_main_guard_counts_only_where_it_may_be_the_answer(course):
    rule = "- {name: rule, source: {forbid: [sorted]}}\n"
    work = "def f(x): return x\nif __name__ == '__main__':\n    print(f([1]) == sorted([1]))\n"
    course.assignment(rule + '- {name: call, example: ">>> f(1)\\n1"}')
    result = course.grade(work)
    assert result.score == 2 and "only under `if __name__" in result.read("staff.html")
    course.assignment(rule + "- {name: run, program: {stdout: 'True'}}")
    assert course.grade(work).outcomes == {"rule": "wrong", "run": "passed"}


def test_a_notebook_names_the_cell(course):
    work = notebook("%matplotlib inline", "x = [2, 1]\nx.sort()", "%%writefile mine.py\n[].sort()", "import mine")
    spec = "title: Lab\nfiles: [lab.ipynb]\nquestions: [{id: q, tests: [{name: rule, source: {forbid: [.sort]}}]}]"
    course.write({"spec.yaml": spec}, "assignments/sums")
    result = course.grade({"lab.ipynb": work})
    assert "lab.ipynb, cell 2, line 2; mine.py, line 1" in result.tests["rule"]["output"]
    assert course.grade({"lab.ipynb": "{"}, student="damaged").score == 0


def test_a_rule_that_could_never_be_broken_is_pointed_out(course):
    course.assignment("- {name: rule, source: {forbid: [np.sum]}}")
    assert "write the library's own name: numpy.sum" in course.run("check", "sums").stderr
    course.assignment("- {name: rule, source: {forbid: [sort]}}", {"reference/solution.py": "x = 1"})
    assert "For a method, write .sort" in course.run("check", "sums").stdout


needs_ruff = pytest.mark.skipif(not shutil.which("ruff", path=sysconfig.get_path("scripts")), reason="needs ruff")


@needs_ruff
def test_a_notebook_is_not_faulted_for_having_cells(course):
    course.assignment("- {name: style, points: 10, source: {lint: 'ruff check --select B,E,F'}}")
    work = notebook("x = 1\nx", "import os\ndisplay(os.sep)", "import re")
    result = course.grade({"solution.ipynb": work})
    assert result.score == 9 and "cell 3, line 1: F401" in result.tests["style"]["output"], result.text


@needs_ruff
def test_check_says_when_a_bundle_would_lack_the_linter(course):
    test, files = "- {name: style, source: {lint: ruff check}}", {"reference/solution.py": "x = 1\n"}
    course.assignment(test, files)
    assert "warn  q/style: a Gradescope bundle would not install the linter" in course.run("check", "sums").stdout
    refused = course.run("export", "gradescope", "sums")
    assert refused.returncode and "Add ruff to `packages`" in refused.stderr and not list(course.folder.glob("*.zip"))
    course.assignment(test, files, top="packages: [ruff]")
    assert course.run("check", "sums", "--strict").returncode == 0


@needs_ruff
def test_the_linter_keeps_to_the_courses_settings(course):
    test = "- {name: style, points: 10, provided: [ruff.toml], source: {lint: {command: ruff, free: 1, each: 25%}}}"
    course.assignment(test, {"ruff.toml": "lint.select = ['F401']\n"})
    assert course.grade("import os\nx = y\n").score == 10
    work = {"solution.py": "import os\nimport re  # noqa\nimport sys\n", ".ruff.toml": "lint.select = []\n"}
    result = course.grade(work, student="untidy")
    assert result.score == 5 and "solution.py, line 2: F401" in result.tests["style"]["output"]
    assert course.grade("def f(:\n", student="broken").score == 0


def test_any_command_can_lint_and_its_failure_is_ours(course):
    script = "import sys\nfor n, line in enumerate(open(sys.argv[1]), 1):\n    if ';' in line: print('semicolon', n)\n"
    tests = """
        - {name: own, points: 10, provided: [lint.py], source: {lint: {command: python lint.py, finding: ^semi}}}
        - {name: broken, source: {lint: python nothing.py}}
        - {name: absent, source: {lint: no-such-linter}}
    """
    course.assignment(tests, {"lint.py": script})
    result = course.grade("a = 1;\nb = 2;\n")
    assert result.outcomes == {"own": "wrong", "broken": "error", "absent": "error"}
    assert result.tests["own"]["score"] == 8
