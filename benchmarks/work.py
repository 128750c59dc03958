"""One exercise, written for each grader: twenty cases, and a class in which every fifth student is wrong."""

import json
from pathlib import Path

CASES = [(f"{name}({n}, {n + 2})", rule(n, n + 2)) for name, rule in
         [("add", int.__add__), ("times", int.__mul__), ("larger", max), ("gap", lambda a, b: abs(a - b))]
         for n in range(1, 6)]  # fmt: skip

SOLUTION = """# Student {student}
def add(a, b):
    return a + b


def times(a, b):
    return a * b


def larger(a, b):
    return {larger}(a, b)


def gap(a, b):
    return abs(a - b)
"""

SLOW_IMPORT = """import time
until = time.process_time() + 0.1
while time.process_time() < until:
    pass
"""

RUN_TESTS = """import sys, unittest
from gradescope_utils.autograder_utils.json_test_runner import JSONTestRunner

sys.path.insert(0, sys.argv[1])
with open(sys.argv[1] + "/results.json", "w") as results:
    JSONTestRunner(stream=results).run(unittest.defaultTestLoader.discover("unit"))
"""


def expected_score(student: int) -> int:
    return 15 if student % 5 == 4 else 20


def write(folder: Path, files: dict[str, str]) -> None:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def students(count: int, top: str = "") -> dict[str, str]:
    """`top` is what each file does as it is imported."""
    return {
        f"class/s{n:04}/solution.py": top
        + SOLUTION.format(student=n, larger="max" if expected_score(n) == 20 else "min")
        for n in range(count)
    }


def exercise(tests: int) -> dict[str, str]:
    """The cases in so many tests, at one point for each case."""
    size = len(CASES) // tests
    groups = list(enumerate(CASES[start : start + size] for start in range(0, len(CASES), size)))
    examples = [
        {"name": f"t{n}", "points": size, "example": "".join(f">>> {call}\n{value}\n" for call, value in cases)}
        for n, cases in groups
    ]
    spec = {"title": "Sums", "files": ["solution.py"], "questions": [{"id": "q", "tests": examples}]}
    whole = {"name": "all", "points": len(CASES), "pytest": "test_plain.py"}
    unit = "import unittest\nfrom gradescope_utils.autograder_utils.decorators import weight\nfrom solution import *\n"
    unit += "class Tests(unittest.TestCase):\n"
    plain, checks, otter = "from solution import *\n", "import check50, sys\n", {}
    for n, cases in groups:
        unit += f"    @weight({size})\n    def test_{n}(self):\n"
        unit += "".join(f"        self.assertEqual({call}, {value})\n" for call, value in cases)
        plain += f"def test_{n}():\n" + "".join(f"    assert {call} == {value}\n" for call, value in cases)
        code = "from solution import *; print(" + ", ".join(call for call, _ in cases) + ")"
        printed = " ".join(str(value) for _, value in cases)
        checks += f'@check50.check()\ndef t{n}():\n    """t{n}"""\n'
        checks += f"""    check50.run(sys.executable + " -c '{code}'").stdout("{printed}\\n", regex=False)\n"""
        suite = {"type": "doctest", "cases": [{"code": examples[n]["example"], "hidden": False}]}
        test = {"name": f"t{n}", "points": size, "suites": [suite]}
        otter[f"otter/tests/t{n}.py"] = f"OK_FORMAT = True\ntest = {test}\n"
    return {
        "assignments/sums/spec.yaml": json.dumps(spec),
        "assignments/sums/reference/solution.py": SOLUTION.format(student="reference", larger="max"),
        "suite/spec.yaml": json.dumps(spec | {"questions": [{"id": "q", "tests": [whole]}]}),
        "suite/reference/solution.py": SOLUTION.format(student="reference", larger="max"),
        "suite/test_plain.py": plain,
        "run_tests.py": RUN_TESTS,
        "unit/test_unit.py": unit,
        "plain/test_plain.py": plain,
        "checks/__init__.py": checks,
        "checks/.cs50.yml": "check50: true\n",
        **otter,
    }
