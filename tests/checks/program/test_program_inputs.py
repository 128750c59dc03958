"""Tolerances, files, inputs for the reference, folders of tests, and a plugin that judges."""

import re
import shutil

import pytest
from helpers import ROOT

from autograder.assignment.assignment import Assignment
from autograder.checks.program.style import Style, Within

SUM = "import sys\nprint(sum(map(int, sys.stdin.read().split() + sys.argv[1:])))\n"
NEAR = Within(absolute=0.01)


@pytest.mark.parametrize(
    ("style", "expected", "right", "wrong"),
    [
        (Style(ignore_case=True), "Élan\n", ["éLAN"], ["elan"]),
        (Style(within=NEAR), "Pay $20.03.", ["Pay $20.04.", "Pay $2.003e1."], ["Pay $20.05.", "pay $20.03.", "Pay $."]),
        (Style(within=Within(relative=0.1)), "2024: 20", ["2024: 20.4", "2024.0: 20"], ["2025: 20", "2024: 20 1"]),
        (Style("words", within=NEAR), "0.00 x1", ["-0.00\nx1"], ["nan x1", "0 x1.0", "1e999 x1"]),
        (Style("tokens", True), "a 1 é", ["A\n\n1\té\n"], ["a 1.0 é", "a 1 É", "a\xa01 é", "a 1 é b", "a 1"]),
        (Style("tokens", within=Within(absolute=1)), "5 $5 inf", ["6 $5 inf", "4. $5 inf"], ["5 $6 inf", "5 $5 1e999"]),
        (Style("tokens", within=Within(relative=0.1)), "100", ["110", "+9e1"], ["111", "1_00", "１００", "nan"]),
        (Style("tokens_and_spaces", within=NEAR), "1 2\n", ["1.001 2\n"], ["1  2\n", "1 2", " 1 2\n"]),
    ],
)
def test_ways_of_comparing(style, expected, right, wrong):
    assert [text for text in right + wrong if not style.parting(expected, text)] == right


def test_a_diff_leaves_out_what_is_within_the_tolerance(course):
    course.assignment('- {name: t, program: {stdout: "1.00\\n2.00\\n3.00", tolerance: {absolute: 0.01}}}')
    assert "  2.00\n- 3.00\n+ 3.1" in course.grade("print(1.001, 2.001, 3.1, sep='\\n')").tests["t"]["output"]


def test_a_tolerance_of_the_spec_leaves_printed_numbers_as_text(course):
    course.assignment("- {name: t, program: 1.10}", top="tolerance: 0.5")
    assert course.grade("print(1.1)").score == 0


def test_standard_error_can_count_as_printed(course):
    course.assignment("- {name: t, program: {stdout: Too few, stderr: true, status: nonzero}}")
    assert course.grade("raise SystemExit('Too few')").score == 1
    assert "other than 0" in course.grade("print('Too few')").text


def test_files_to_read_and_to_write(course):
    tests = """
        - name: stated
          program: {files: {data/in.txt: "b\\na\\n"}, stdout: "", writes: {out.txt: "a\\nb"}}
        - name: as the reference
          program: {files: {data/in.txt: {file: words.txt}}, writes: [out.txt]}
    """
    right = "import helper\nhelper.out.writelines(sorted(open('data/in.txt')))"
    helper = {"helper.py": "out = open('out.txt', 'w')"}
    reference = "open('out.txt', 'w').writelines(sorted(open('data/in.txt')))"
    course.assignment(tests, {"words.txt": "z\ny\n", "reference/solution.py": reference})
    assert course.grade({"solution.py": right, "data/in.txt": "their own", **helper}).score == 2
    unsorted = course.grade({"solution.py": right.replace("sorted", "list"), **helper})
    assert unsorted.score == 0 and "The file out.txt that your program wrote is wrong" in unsorted.text
    handed_in = course.grade({"solution.py": "pass", "out.txt": "a\nb\n"}, student="kim")
    assert handed_in.score == 0 and "did not write out.txt" in handed_in.text


def test_the_reference_gives_the_output_and_mistakes_give_hints(course):
    tests = """
        - {name: listed, program: {inputs: ["1 2", {stdin: "-1", args: [5]}, "-3 -4"]}}
        - {name: generated, program: {generator: pairs, options: {count: 5}}}
    """
    plugin = """
        from autograder import hookimpl

        @hookimpl
        def autograder_generators():
            return {"pairs": lambda rng, count: [f"{rng.randint(-99, -1)} 7" for _ in range(count)]}
    """
    mistake = "hint: Keep the signs.\nchanges: [{find: 'map(int,', put: 'map(lambda x: abs(int(x)),'}]"
    course.assignment(tests, {"plugin.py": plugin, "reference/solution.py": SUM, "mistakes/signs.yaml": mistake})
    assert course.run("check", "sums").returncode == 0
    graded = course.grade(SUM.replace("read()", "read().replace('-', '')"))
    assert graded.score == 0 and all("Hint: Keep the signs." in test["output"] for test in graded.tests.values())
    assert "fails on 2 of 3 inputs" in graded.text and "Arguments: ['5']\n  -1" in graded.tests["listed"]["output"]
    assert "Hint" not in course.grade("print(0)").text


@pytest.mark.parametrize(
    ("reference", "words"), [({}, "needs a reference"), ({"reference/solution.py": "pass"}, "prints nothing")]
)
def test_a_reference_that_cannot_tell_is_a_grader_error(course, reference, words):
    course.assignment("- {name: t, program: {stdin: 1}}", reference)
    graded = course.grade("pass")
    assert graded.score is None and words in graded.text


def test_a_folder_of_tests(course):
    cases = {
        "cases/2.in": b"\xef\xbb\xbf1\r\n2",
        "cases/2.ans": "3\r\n".encode("utf-16"),
        "cases/10.in": "13",
        "cases/10.ans": "13",
        "cases/more/a.in": "",
        "cases/more/a.args": "4 '5'",
        "cases/more/a.out": "9",
    }
    course.assignment("- {name: t, points: 6, program: {folder: cases}}", cases, top="limits: {time: 0.5}")
    assert course.grade(SUM).outcomes == {"t/2": "passed", "t/10": "passed", "t/more/a": "passed"}
    graded = course.grade("def print(n):\n    while n == 13: pass\n    sys.stdout.write(str(n))\n" + SUM)
    assert graded.score == 4 and graded.outcomes["t/10"] == "timeout", graded.text
    assert course.grade("print(").text.count("SyntaxError") == 1
    (course.folder / "assignments/sums/cases/10.ans").unlink()
    assert "cases/10.in has no 10.ans" in course.grade(SUM).text


@pytest.mark.parametrize("file", ["solution.py", "a.c"])
def test_an_input_larger_than_the_limits_is_streamed(course, file):
    if file == "a.c" and not shutil.which("gcc"):
        pytest.skip("needs gcc")
    line = b"x" * 999 + b"\n"
    cases = {"cases/big.in": line * 80_000, "cases/big.ans": line * 5_000}
    folder = course.assignment("- {name: t, program: {folder: cases}}", cases, top="limits: {memory: 48, disk: 8}")
    (folder / "spec.yaml").write_text((folder / "spec.yaml").read_text().replace("solution.py", file))
    sources = {
        "solution.py": "for at, line in enumerate(open(0)):\n    if at >= 75_000: print(line, end='')",
        "a.c": "#include <stdio.h>\nchar s[2000]; int n;\n"
        "int main(void) { while (fgets(s, 2000, stdin)) if (n++ >= 75000) fputs(s, stdout); }",
    }
    graded = course.grade({file: sources[file]})
    assert graded.score == 1, graded.text
    short = course.grade({file: sources[file].replace("000:", "001:").replace("75000", "75001")})
    assert "should go on after line 4999" in short.text and len(short.text) < 5000


@pytest.mark.skipif(not shutil.which("gcc"), reason="needs gcc")
def test_a_deep_stack(course):
    folder = course.assignment(
        "- {name: a, program: 3000000}\n- {name: b, program: {stdout: 3000000, deep_stack: true}}"
    )
    (folder / "spec.yaml").write_text((folder / "spec.yaml").read_text().replace("solution.py", "a.c"))
    source = '#include <stdio.h>\nint f(int n) { return n ? f(n - 1) + 1 : 0; }\nint main() { printf("%d", f(3e6)); }'
    assert course.grade({"a.c": source}).outcomes == {"a": "crash", "b": "passed"}


def test_check_finds_answers_among_the_provided_files(course):
    files = {"data/1.in": "1 2", "data/1.ans": "3", "reference/solution.py": SUM}
    course.assignment("- {name: t, program: {folder: data}}", files, top="provided: [data]")
    checked = course.run("check", "sums")
    assert checked.returncode and "1.ans is expected of the program" in checked.stdout


def test_the_examples_in_the_manual_load(course):
    page = (ROOT / "docs/programs.md").read_text(encoding="utf-8")
    tests = "".join(re.findall(r"(?s)```yaml\n(.*?)```", page)) + "- {name: last, factor: {inputs: [15, 91]}}"
    plugin = "\n".join(re.findall(r"(?s)```python\n(.*?)```", page)[::-1])
    assert len(Assignment(course.assignment(tests, {"plugin.py": plugin}), 0).items) == tests.count("name: ")


def test_a_plugin_judges_where_several_answers_are_right(course):
    plugin = """
        from autograder import Program, Verdict, hookimpl

        class Factor(Program):
            key = "factor"

            def judge_output(self, given, expected, printed):
                number = int(given.stdin)
                if printed.strip() in [str(n) for n in range(2, number) if number % n == 0]:
                    return Verdict("passed")
                return Verdict("wrong", "That is no factor.", credit=0.5, expected=f"a factor, such as {expected}")

        @hookimpl
        def autograder_checks():
            return [Factor]
    """
    tests = "- {name: a, factor: {inputs: [15, 21]}}\n- {name: b, factor: {folder: cases}}"
    files = {"plugin.py": plugin, "reference/solution.py": "print(3)", "cases/1.in": "15", "cases/1.ans": "3"}
    course.assignment(tests, files)
    assert course.grade("print(int(input()) // 3)").score == 2
    graded = course.grade("print(4)")
    assert graded.score == 0.5 and graded.text.count("That is no factor.") == 2


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ("{dialogue: a, stdin: b}", "cannot be used together"),
        ("{inputs: [a], stdout: ''}", "cannot be used together"),
        ("{stdout: a, random: [4]}", "4 of 1..10"),
        ("{stdout: a, files: {../x: b}}", "inside the working folder"),
        ("{stdout: a, status: bad}", "`nonzero`"),
    ],
)
def test_keys_that_make_no_sense_are_refused_with_their_line(course, keys, words):
    course.assignment(f"- {{name: t, program: {keys}}}")
    process = course.run("check", "sums")
    assert "spec.yaml:7:" in process.stdout + process.stderr and words in process.stdout + process.stderr
