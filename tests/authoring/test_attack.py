"""`check`'s own wrong solutions."""

import re
import textwrap

import pytest

LEAP = "def is_leap(year):\n    return year % 4 == 0 and (year % 100 != 0 or year % 400 == 0)\n"


def example(name, *pairs, more=""):
    lines = "".join(f"    >>> {call}\n    {result}\n" for call, result in pairs)
    return f"- name: {name}\n{more}  example: |\n{lines}"


def checked(course, tests, reference, *options, files=None, top=""):
    course.assignment(tests, {"reference/solution.py": reference, **(files or {})}, top)
    done = course.run("check", "sums", *options)
    assert "Traceback" not in done.stderr, done.stderr
    return done


def suggested(done):
    return "".join(map(textwrap.dedent, re.findall(r"(?m)^ {10}- name: .*\n(?: {12}.*\n)+", done.stdout)))


def test_forgotten_centuries_are_named_and_the_pasted_tests_close_the_hole(course):
    tests = example("Years", ("is_leap(2024)", True), ("is_leap(2023)", False))
    done = checked(course, tests, LEAP, "--strict")
    assert done.returncode == 0 and "reference/solution.py:2: `100` to `101`" in done.stdout
    assert ">>> is_leap(2100)\n    False" in suggested(done)
    assert (
        course.run("check", "sums", "--strict", "-j", 1).stdout.partition("lazy")[2] == done.stdout.partition("lazy")[2]
    )

    closed = checked(course, tests + suggested(done), LEAP, "--strict")
    assert closed.returncode == 0 and "survivor" not in closed.stdout and "(100%)" in closed.stdout


def test_a_pasted_test_runs_and_is_hidden_as_the_one_that_it_came_from(course):
    more = "  setup: base = 9\n  visibility: hidden\n  limits: {time: 3}\n"
    tests = example("Ages", ("fee(5, base)", 0), ("fee(30, base)", 9), more=more)
    reference = "def fee(age, base):\n    return 0 if age < 12 else base\n"
    added = suggested(checked(course, tests, reference))
    assert added.count('visibility: "hidden"') == added.count("- name") > 0
    again = checked(course, tests + added, reference)
    assert again.returncode == 0 and "(100%)" in again.stdout, again.stdout


def test_a_change_that_makes_no_difference_is_only_counted(course):
    reference = """
        def largest(items):
            best, at = items[0], 1
            while at < len(items):
                if items[at] > best:
                    best = items[at]
                at += 1
            return best
    """
    lists = "[{xs: '[4]'}, {xs: '[1, 9, 3]'}, {xs: '[9, 1]'}, {xs: '[1, 2, 3]'}, {xs: '[1, 2, 9, 3]'}]"
    done = checked(course, f"- {{name: Lists, cases: {{code: largest(xs), inputs: {lists}}}}}", reference)
    assert "may make no difference" in done.stdout and "survivor" not in done.stdout, done.stdout


def test_an_input_on_which_right_solutions_differ_is_never_suggested(course):
    reference = "def winner(a, b):\n    return 'a' if a > b else 'b'\n"
    tests = example("Games", ("winner(5, 3)", "'a'"), ("winner(3, 5)", "'b'"))
    assert re.search(r">>> winner\((\d), \1\)", suggested(checked(course, tests, reference)))
    other = {"solutions/ties_to_a.yaml": "changes: [{find: a > b, put: a >= b}]"}
    assert "survivor" not in checked(course, tests, reference, files=other).stdout


def test_inputs_come_from_a_suite_too(course):
    suite = """
        import pytest
        from solution import fee

        @pytest.mark.parametrize("age, price", [(5, 0), (30, 9)])
        def test_fee(age, price):
            assert fee(age) == price
    """
    reference = "def fee(age):\n    return 0 if age < 12 else 9\n"
    done = checked(course, "- {name: Suite, pytest: fee_test.py}", reference, files={"fee_test.py": suite})
    assert ">>> fee(12)\n    9" in suggested(done) and ">>> fee(11)\n    0" in suggested(done), done.stdout


def test_a_random_draw_is_never_suggested_as_the_answer(course):
    suite = "from solution import roll\n\ndef test_roll():\n    assert 1 <= roll(6) <= 7\n"
    reference = "import random\ndef roll(sides):\n    return random.randint(1, sides)\n"
    done = checked(course, "- {name: Suite, pytest: roll_test.py}", reference, files={"roll_test.py": suite})
    assert "may make no difference" in done.stdout and "survivor" not in done.stdout, done.stdout


def test_a_test_may_need_several_steps_an_array_or_an_exception(course):
    reference = """
        class Total:
            def __init__(self):
                self.sum = 0

            def add(self, values):
                if len(values) == 0:
                    raise ValueError("nothing to add")
                self.sum += int(values.sum())
    """
    tests = """
        - name: Adds
          example: |
            >>> import numpy as np
            >>> total = Total()
            >>> total.add(np.array([1, 2]))
            >>> total.sum
            3
    """
    done = checked(course, tests, reference, top="packages: [numpy]")
    assert ">>> total.add(np.array([]))\n    Traceback (most recent call last):\n    ValueError" in suggested(done)
    again = checked(course, textwrap.dedent(tests) + suggested(done), reference, top="packages: [numpy]")
    assert again.returncode == 0 and "survivor" not in again.stdout, again.stdout


SORT = "def arrange(items):\n    return sorted(items)\n"
LAZY = ("--strict", "--changes", 0)
HIDDEN = "  visibility: hidden\n"


@pytest.mark.parametrize(
    ("tests", "deed"),
    [
        (example("a", ("arrange([1, 2])", [1, 2]), ("arrange([3])", [3])), "returns its input"),
        (example("a", ("arrange([2, 1])", [1, 2]), ("arrange((1, 2))", [1, 2])), "always returns [1, 2]"),
        (example("a", ("arrange([2, 1]) != [2, 1]", True)), "returns nothing"),
        (example("a", *[(f"[x for x in [arrange([2, {n}])] if x != [{n}, 2]]", []) for n in (0, 1)]), "equals every"),
    ],
    ids=["input", "constant", "nothing", "equal"],
)
def test_a_lazy_solution_that_earns_a_question_is_a_warning(course, tests, deed):
    done = checked(course, tests, SORT, *LAZY)
    assert done.returncode == 1 and re.search(f"warn  question q: .*{re.escape(deed)}", done.stdout), done.stdout
    if deed == "returns nothing":
        assert course.run("check", "sums", "--strict", "--no-attack").returncode == 0


def test_hidden_tests_that_repeat_the_visible_ones_are_a_note(course):
    shown = example("a", ("arrange([2, 1])", [1, 2]), ("arrange([4, 3])", [3, 4]))
    again = checked(course, shown + example("b", ("arrange([2, 1])", [1, 2]), more=HIDDEN), SORT, *LAZY)
    assert again.returncode == 0 and "note  lazy solutions: one that answers only the visible" in again.stdout
    other = checked(course, shown + example("b", ("arrange([6, 5])", [5, 6]), more=HIDDEN), SORT, *LAZY)
    assert "only the visible" not in other.stdout


def test_an_answer_that_is_rightly_constant_draws_no_warning(course):
    reference = "def double(n):\n    return 2 * n\ndef hello():\n    return 'hi'.upper()\nanswer = double(21)\n"
    done = checked(course, example("a", ("answer", 42), ("hello()", "'HI'")), reference, *LAZY)
    assert done.returncode == 0 and "lazy" not in done.stdout, done.stdout


def test_an_endless_change_costs_no_time_limit_even_beside_a_test_of_the_source(course):
    reference = (
        "def halvings(n):\n    count = 0\n    while n > 1:\n        n //= 2\n        count += 1\n    return count\n"
    )
    tests = example("a", ("halvings(8)", 3), ("halvings(1)", 0), ("halvings(5)", 2))
    tests += example("b", ("__import__('inspect').getsource(halvings).count('return count')", 1))
    done = checked(course, tests, reference, top="limits: {time: 400}")  # longer than `course.run` waits
    assert done.returncode == 0 and "(100%)" in done.stdout and "leaves out" not in done.stdout, done.stdout


def test_a_programs_input_is_varied(course):
    reference = "age = int(input('Age? '))\nprint('adult' if age >= 18 else 'child')\n"
    tests = "- {name: a, program: {inputs: [{stdin: '40'}, {stdin: '5'}]}}\n"
    done = checked(course, tests, reference)
    assert 'program: {"stdin": "18"}' in suggested(done), done.stdout
    again = checked(course, tests + suggested(done), reference)
    assert again.returncode == 0 and "(100%)" in again.stdout, again.stdout
