"""The `program` kind of check."""

import subprocess
import sys

import pytest

ADD = """
- name: adds
  program:
    stdin: |
      1
      2
    stdout: |
      a? b? 3
      done
"""
RIGHT = 'print(int(input("a? ")) + int(input("b? ")))\nprint("done")\n'
OUTPUT = "a? b? 3\\ndone"
STYLES = {
    "plain": RIGHT,
    "guard": f"def main():\n    print('{OUTPUT}')\nif __name__ == '__main__':\n    main()",
    "exit": f"import sys\n{RIGHT}sys.exit(0)\nprint('never')",
    "quit": f"{RIGHT}quit()",
    "stderr": f"import sys\nprint('debug', file=sys.stderr)\n{RIGHT}",
    "descriptors": "import os\nos.write(1, b'a? b? %d\\ndone\\n' % sum(map(int, open(0))))",
    "buffers": "import sys\nsys.stdout.buffer.write(b'a? b? %d\\r\\ndone' % sum(map(int, sys.stdin.buffer)))",
    "fileinput": "import fileinput\nprint('a? b?', sum(map(int, fileinput.input())), '\\ndone\\n\\n')",
    "thread": f"import threading\nthreading.Timer(0.05, print, ['{OUTPUT}']).start()",
    "at_exit": f"import atexit\natexit.register(print, '{OUTPUT}')",
    "closes": f"import sys\n{RIGHT}sys.stdout.close()",
    "unflushed": f"out = open(1, 'w')\nout.write('{OUTPUT}')",
    "pool": "from multiprocessing import Pool\ndef f(x): return x\nwith Pool(1) as p:\n"
    "    print('a? b?', p.apply(f, [3]))\nprint('done')",
    "bom": "\ufeff" + RIGHT.replace("\n", "\r\n"),
}


@pytest.mark.parametrize("flags", [[], ["--unconfined"]])
def test_what_works_under_plain_python_passes(course, flags):
    tests = "".join(ADD.replace("name: adds", f"name: {name}\n  file: {name}_.py") for name in STYLES)
    files = {f"{name}_.py": source for name, source in STYLES.items()}
    course.assignment(tests)
    graded = course.grade({"solution.py": "", **files}, *flags)
    assert graded.outcomes == dict.fromkeys(STYLES, "passed"), graded.text
    for file in files:
        plain = subprocess.run(
            [sys.executable, course.folder / "work/sam" / file], input=b"1\n2\n", capture_output=True
        )
        assert plain.stdout.split() == b"a? b? 3 done".split()


def test_expected_text_stays_as_written(course):
    words = ["1.10", "007", "no", "null", "1e3", "é"]
    course.assignment("".join(f"- {{name: t{word}, program: {{stdin: {word}, stdout: {word}}}}}\n" for word in words))
    assert course.grade("print(input())").score == len(words)
    assert course.grade("x = input()\nprint({'1.10': 1.1, '007': 7, 'no': False}.get(x))").score == 0


def test_options(course):
    course.assignment("""
        - {name: lines, program: {stdout: "a  b"}}
        - {name: exact, program: {stdout: "a  b\\n", compare: exact}}
        - {name: words, program: {stdout: "a\\nb", compare: words}}
        - {name: spacing, program: "a b"}
        - {name: args, program: {args: [x, 007], stdout: "['x', '007']", status: 3}}
        - {name: status, program: {args: [x], stdout: "['x']"}}
        - {name: any, program: {args: [x], stdout: "['x']", status: null}}
        - {name: quiet, program: {args: [ask], stdin: Ann, stdout: Ann, prompts: false}}
    """)
    graded = course.grade("""
        import sys
        if sys.argv[1:] == ["ask"]:
            print(input("Name? "))
        elif sys.argv[1:]:
            print(sys.argv[1:])
            sys.exit(3)
        else:
            print("a  b ")
    """)
    assert [name for name, outcome in graded.outcomes.items() if outcome != "passed"] == ["exact", "spacing", "status"]
    assert "- a··b\n+ a··b·" in graded.tests["exact"]["output"]
    assert "Only spaces or line breaks differ" in graded.tests["spacing"]["output"]
    assert "Expected exit status 0, got 3" in graded.tests["status"]["output"]


def test_a_long_output_shows_the_lines_around_the_difference(course):
    course.assignment('- {name: long, program: "' + "\\n".join(map(str, range(5000))) + '"}')
    output = course.grade("for n in range(5000):\n    if n != 4000: print(n)").tests["long"]["output"]
    assert "Line 4001." in output and "  3999\n- 4000\n  4001" in output and len(output) < 500


@pytest.mark.parametrize(
    ("source", "outcome", "words"),
    [
        ("", "wrong", "printed nothing"),
        ("print('A? B? 3\\nDone')", "wrong", "Only capital letters"),
        ("print('a? b? 3')", "wrong", "should go on after line 1"),
        (RIGHT + "input()", "exception", "It asks for input, and there is none"),
        (RIGHT + "1 / 0", "exception", "ZeroDivisionError at solution.py, line 3"),
        ("print 'x'", "exception", "Python 2"),
        ("import os; os.write(1, b'\\xff\\0\\x1b[31m<b>')", "wrong", "\\xff"),
        ("while True:\n    try: print('x' * 999)\n    except BaseException: pass", "limit", "Too much output"),
        ("while True: pass", "timeout", "Timed out"),
    ],
)
def test_failures_say_why(course, source, outcome, words):
    course.assignment(ADD, top="limits: {time: 1}")
    graded = course.grade(source)
    assert graded.outcomes == {"adds": outcome}
    assert words in graded.text and len(graded.text) < 3000 and "\x1b" not in graded.text


def test_a_hidden_input_reaches_no_student(course):
    course.assignment("- {name: t, visibility: after_published, program: {stdin: SECRET-IN, stdout: SECRET-OUT}}")
    course.write({"course.yaml": "assignments: {sums: {published: true}}"})
    graded = course.grade("import sys\ntext = input()\nprint(text)\nprint(text, file=sys.stderr)")
    assert graded.score == 0 and "SECRET-IN" in graded.read("staff.html")
    assert "SECRET" not in graded.read("report.html") + graded.read("results.json")


def test_a_new_expected_output_reruns_nothing(course):
    source = "import time\nprint(time.time_ns())"
    course.assignment("- {name: t, program: unknown}")
    printed = course.grade(source).tests["t"]["output"].partition("Got:")[2].split()[0]
    course.assignment(f"- {{name: t, program: {printed}}}")
    assert course.grade(source).score == 1
