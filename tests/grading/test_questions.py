"""`all_or_nothing` and `requires`."""

from fractions import Fraction

import pytest

from autograder.assignment.assignment import Assignment
from autograder.course.adjustments import with_marks
from autograder.course.marks import Marks
from autograder.grading.grader import Grader
from autograder.grading.questions import with_question_rules
from autograder.submission.submission import Submission

RIGHT = "a = b = c = d = 1\n"


def case(name, more=""):
    return f'{{name: {name}, example: ">>> {name}\\n1", {more}}}'


def write(course, *questions, files=None):
    spec = "title: Sums\nfiles: [solution.py]\nquestions:\n" + "".join(f"  - {one}\n" for one in questions)
    return course.write({"spec.yaml": spec, "reference/solution.py": RIGHT, **(files or {})}, "assignments/sums")


def wrong(*names):
    return RIGHT + "".join(f"{name} = 0\n" for name in names)


def graded(folder, *works):
    assignment = Assignment(folder, 1)
    with Grader(jobs=1) as grader:
        results = [grader.grade(assignment, Submission("sam", {"solution.py": work.encode()})) for work in works]
    for result in results:
        assert with_question_rules(result, assignment) == result
    return assignment, results


def test_all_or_nothing_spares_given_points_and_asks_for_no_extra_credit(course):
    tests = [case("a"), case("b", "deduct: 0.5"), case("c", "extra_credit: true"), case("d", "give_points: true")]
    folder = write(course, f"{{id: q, all_or_nothing: true, tests: [{', '.join(tests)}]}}")
    _, results = graded(folder, RIGHT, wrong("c", "d"), wrong("a"), wrong("b"))
    assert [result.score for result in results] == [4, 3, 1, Fraction(1, 2)]
    assert results[2].tests[1].passed and "needs all its tests" in results[2].tests[1].verdict.message


def test_a_failure_is_reported_once_however_long_the_chain(course):
    write(
        course,
        f"{{id: one, title: First, tests: [{case('a')}]}}",
        f"{{id: two, requires: [one], tests: [{case('b', 'hint: Think, deduct: 1')}]}}",
        f"{{id: three, requires: [two], tests: [{case('c')}]}}",
        f"{{id: four, tests: [{case('d')}]}}",
    )
    result = course.grade(wrong("a", "b"))
    assert (result.score, list(result.outcomes.values())) == (1, ["wrong", "not run", "not run", "passed"])
    assert result.tests["b"]["output"] == result.tests["c"]["output"] == "Not counted, since First must pass first."


@pytest.mark.parametrize("visibility", ["hidden", "after_due_date"])
def test_what_students_see_does_not_tell_how_a_hidden_test_went(course, visibility):
    write(
        course,
        f"{{id: one, all_or_nothing: true, tests: [{case('a')}, {case('b', f'visibility: {visibility}')}]}}",
        f"{{id: two, requires: [one], tests: [{case('c')}]}}",
    )
    seen = []
    for work, score in ((RIGHT, 3), (wrong("b"), 0)):
        result = course.grade(work)
        assert result.score == sum(test["score"] for test in result.results["tests"]) == score
        visible = [test for test in result.results["tests"] if test["visibility"] == "visible"]
        seen.append((visible, len(result.results["tests"]), result.results["output"]))
    assert seen[0] == seen[1]


def test_a_grader_error_forfeits_nothing(course):
    broken = '{name: broken, example: ">>> a\\n2"}'
    folder = write(
        course,
        f"{{id: one, all_or_nothing: true, tests: [{case('a')}, {broken}]}}",
        f"{{id: two, requires: [one], tests: [{case('b')}]}}",
    )
    _, (result,) = graded(folder, RIGHT)
    assert result.errors and result.score == 2


@pytest.mark.parametrize("visibility", ["visible", "hidden"])
def test_a_test_that_awaits_staff_decides_once_it_is_marked(course, visibility):
    essay = f"{{name: essay, visibility: {visibility}, rubric: {{criteria: [{{title: Clear, points: 2}}]}}}}"
    folder = write(course, f"{{id: q, all_or_nothing: true, tests: [{case('a')}, {essay}]}}")
    assignment, (right, failed) = graded(folder, RIGHT, wrong("a"))
    assert (right.score, right.awaiting, failed.score, failed.awaiting) == (1, 2, 0, 0)
    for share, score in ((1, 3), (Fraction(1, 2), 0)):
        marked = with_marks(right, assignment, Marks({"q/essay": Fraction(share)}))
        assert with_question_rules(marked, assignment).score == score


def test_each_part_of_a_suite_counts(course):
    suite = "import solution\ndef test_a(): assert solution.a\ndef test_b(): assert solution.b\n"
    question = "{id: q, all_or_nothing: true, tests: [{name: suite, points: 2, pytest: sums_test.py}]}"
    _, results = graded(write(course, question, files={"sums_test.py": suite}), RIGHT, wrong("b"))
    assert [result.score for result in results] == [2, 0]


def test_check_names_only_the_tests_that_catch_a_mistake(course):
    write(
        course,
        f"{{id: one, all_or_nothing: true, tests: [{case('a')}, {case('b', 'visibility: hidden')}]}}",
        f"{{id: two, requires: [one], tests: [{case('c')}]}}",
        files={"mistakes/no_a/solution.py": wrong("a"), "starter/solution.py": wrong("b")},
    )
    done = course.run("check", "sums")
    assert done.returncode == 0, done.stdout
    assert "mistake no_a: caught by one/a;" in done.stdout and "starter: earns nothing" in done.stdout
