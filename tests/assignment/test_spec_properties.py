"""Any spec loads or is refused with its place, and no edit leaves a stale grade."""

import json
import random
import re

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from autograder.assignment.assignment import Assignment
from autograder.errors import UsageError

SPEC = """title: T
files: [solution.py]
tolerance: {relative: 1e-4}
datasets: {d: {train: a.csv, hold_out: 0.5}}
questions:
  - id: q
    points: 3
    tests:
      - &first {name: a, example: ">>> f(1)\\n2", limits: {time: 1}}
      - {<<: *first, name: b, setup: x = 1}
      - name: c
        model: {data: d, train: f(train), metrics: {accuracy: 90%}}
"""
PIECES = st.sampled_from(
    [*":-[]{},&*!|>#'\"\t\n ", "<<", "null", "1/0", "1e999", "*first", "\0", "\xa0", "? ", "!!binary "]
)


@settings(max_examples=300, derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.lists(st.tuples(st.integers(0, len(SPEC)), st.integers(0, 8), PIECES | st.text(max_size=3)), max_size=3))
def test_a_damaged_spec_loads_or_is_refused_with_its_place(tmp_path, edits):
    text = SPEC
    for at, length, piece in edits:
        text = text[:at] + piece + text[at + length :]
    (tmp_path / "spec.yaml").write_text(text, encoding="utf-8")
    try:
        assert Assignment(tmp_path, 0).items
    except UsageError as error:
        assert re.search(r"spec\.yaml:\d+:\d+: ", str(error))


# Each file has numbers that an edit may change, written as `<1>`.
FILES = {
    "spec.yaml": """
        title: T
        files: [solution.py]
        provided: [given.py]
        setup: base = <1>
        questions:
          - id: q
            tests:
              - {name: a, points: <1>, tolerance: 0.<1>, example: ">>> f(base) + 0.25\\n2.0"}
              - {name: b, cases: {code: "f(n)", generator: numbers}}
              - {name: c, provided: [own.txt], cases: {code: "f(int(open('own.txt').read())) + <1>", inputs: [{}]}}
              - {name: d, pytest: f_test.py}
              - {name: e, program: {stdin: "<1>", stdout: "1"}}
    """,
    "plugin.py": """
        from pathlib import Path
        from autograder import hookimpl
        @hookimpl
        def autograder_generators():
            size = int((Path(__file__).parent / "starter/n").read_text())
            return {"numbers": lambda rng: [{"n": <1> * size}]}
    """,
    "starter/n": "<1>",
    "own.txt": "<1>",
    "given.py": "STEP = <1>",
    "helper.py": "N = <1>",
    "f_test.py": "from helper import N\nfrom solution import f\ndef test(): assert f(N * <1>) > N",
    "reference/solution.py": "from given import STEP\ndef f(n): return n + STEP * <1>\nprint(1)",
    "../../work/sam/solution.py": "def f(n): return 1 + <1>\nif __name__ == '__main__': print(input())",
}


@pytest.mark.parametrize("seed", range(2))
def test_a_cached_grade_equals_a_fresh_one_after_any_edit(course, seed):
    places = [(name, at) for name, text in FILES.items() for at in range(text.count("<1>"))]
    random.Random(0).shuffle(places)

    def grade(edited, output):
        for name, text in FILES.items():
            numbers = iter(["3" if (name, at) == edited else "1" for at in range(9)])
            course.write({name: re.sub("<1>", lambda _: next(numbers), text)}, "assignments/sums")  # noqa: B023
        course.run("work/sam", "-a", "sums", "--seed", 1, "-o", output)
        tests = json.loads((course.folder / output / "sam/sums/results.json").read_bytes())["tests"]
        return [(test.get("score"), test["output"]) for test in tests]

    first = grade(None, "kept")
    fresh = {place: grade(place, f"fresh{at}") for at, place in enumerate(places[seed::2])}
    assert {place: grade(place, "kept") for place in fresh} == fresh
    assert sum(grades != first for grades in fresh.values()) >= 4
