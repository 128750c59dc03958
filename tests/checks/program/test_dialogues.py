"""Dialogues, with Python and with programs that a command starts."""

import os
import shutil

import pytest

from autograder.checks.program import dialogue
from autograder.checks.program.patterns import matches
from autograder.checks.program.style import Style, Within

HALVES = """
- name: rejects
  program:
    dialogue: |
      Number: <<cat>>
      Number: <<-4>>
      Number: <<>>
      Number: <<...>>
- name: halves
  program:
    dialogue: |
      Number: <<7>>
      Half is {{3.5 +- 0.01}}
- name: gives up
  program:
    status: nonzero
    dialogue: |
      Number: <<^D>>
      ...bye...
"""
PYTHON = """
import sys, time
while True:
    time.sleep(0.05)
    print("Number:", end=" ")
    line = READ
    if not line:
        print("\\nGood bye!")
        sys.exit(1)
    if line.strip().isdigit():
        break
print("Half is", int(line) / 2)
"""
C = """
#include <stdio.h>
#include <unistd.h>
int main(void) {
    char line[99];
    int n;
    do {
        usleep(50000);
        printf("Number: ");
        if (!fgets(line, 99, stdin)) { puts("bye"); return 1; }
    } while (sscanf(line, "%d", &n) != 1 || n < 0);
    printf("Half is %f\\n", n / 2.0);
}
"""
JAVA = """
public class Main {
    public static void main(String[] args) throws Exception {
        var in = new java.util.Scanner(System.in);
        while (true) {
            Thread.sleep(50);
            System.out.print("Number: ");
            if (!in.hasNextLine()) { System.out.println("bye"); System.exit(1); }
            String line = in.nextLine();
            if (line.matches("[0-9]+")) { System.out.println("Half is " + Integer.parseInt(line) / 2.0); return; }
        }
    }
}
"""
JAVASCRIPT = """
Array.from({length: 1e6}, (_, at) => ({at}));  // after which V8 would keep a timer of its own
const lines = require("readline").createInterface({input: process.stdin, output: process.stdout});
lines.on("close", () => { console.log("bye"); process.exit(1); });
const ask = () => setTimeout(() => lines.question("Number: ", line => {
    if (!/^[0-9]+$/.test(line)) return ask();
    console.log("Half is", line / 2);
    process.exit(0);
}), 50);
ask();
"""


def needs(tool):
    return pytest.mark.skipif(not shutil.which(tool), reason=f"needs {tool}")


def assignment(course, tests, file="solution.py", top=""):
    spec = course.assignment(tests, top=top) / "spec.yaml"
    spec.write_text(spec.read_text().replace("solution.py", file))


@pytest.mark.parametrize(
    ("file", "source", "flags"),
    [
        ("solution.py", PYTHON.replace("READ", "sys.stdin.readline()"), []),
        ("solution.py", PYTHON.replace("READ", "open(0).readline()"), ["--unconfined"]),
        ("solution.py", PYTHON.replace("READ", "__import__('os').read(0, 99)"), []),
        pytest.param("half.c", C, [], marks=needs("gcc")),
        pytest.param("half.c", C, ["--unconfined"], marks=needs("gcc")),
        pytest.param("Main.java", JAVA, [], marks=needs("javac")),
        pytest.param("half.js", JAVASCRIPT, [], marks=needs("node")),
    ],
    ids=["python", "open-0", "os-read", "c", "c-unconfined", "java", "javascript"],
)
def test_a_program_that_sleeps_before_each_prompt_is_not_taken_to_be_waiting(course, file, source, flags):
    assignment(course, HALVES, file)
    graded = course.grade({file: source}, *flags)
    assert graded.score == 3, graded.text


@needs("gcc")
@needs("setpriv")
def test_waiting_is_seen_by_a_root_that_may_not_trace_as_in_a_container(course, public):
    if os.geteuid():
        pytest.skip("needs root")
    course.command = ["setpriv", "--bounding-set", "-sys_ptrace", public / "venv/bin/python", "-m", "autograder"]
    assignment(course, HALVES, "half.c")
    as_another_user = C.replace("int n;", "int n; if (!getuid()) return 0;")
    graded = course.grade({"half.c": as_another_user}, env={"LD_LIBRARY_PATH": str(public / "python/lib")})
    assert graded.score == 3, graded.text


def test_a_failure_shows_the_session_so_far(course):
    assignment(course, HALVES)
    graded = course.grade("""
        while not (line := input("Number: ")).lstrip("-").isdigit():
            pass
        print("Half is", int(line) // 2)
    """)
    assert graded.outcomes == {"rejects": "wrong", "halves": "wrong", "gives up": "exception"}
    rejects = graded.tests["rejects"]["output"]
    assert "ended, but it should have asked again" in rejects
    assert "  Number: <<cat>>\n  Number: <<-4>>\n  Half is -2" in rejects
    assert "Number: <<^D>>\nTraceback" in graded.tests["gives up"]["output"]


@needs("gcc")
def test_what_goes_wrong_in_a_command(course):
    tests = "".join(
        f"- name: {word}\n  program:\n    dialogue: |\n      ? <<{word}>>\n      done\n"
        for word in ("right", "asks", "crashes", "floods", "loops", "naps")
    )
    assignment(course, tests, "a.c", top="limits: {time: 0.3}")
    source = """
        #include <stdio.h>
        #include <unistd.h>
        int main(void) {
            char word[9];
            printf("? ");
            scanf("%8s", word);
            if (*word == 'c') *(int *) 0 = 1;
            while (*word == 'l') ;
            while (*word == 'f') printf("%9999s", "x");
            if (*word == 'n') sleep(60);
            puts("done");
            if (*word == 'a') scanf("%8s", word);
        }
    """
    graded = course.grade({"a.c": source})
    assert list(graded.outcomes.values()) == ["passed", "wrong", "crash", "limit", "timeout", "timeout"], graded.text
    assert "waiting for input, but it should have ended" in graded.tests["asks"]["output"]
    assert "a.c, line 7" in graded.tests["crashes"]["output"] and "? <<crashes>>" in graded.tests["crashes"]["output"]
    assert "a.c, line 8" in graded.tests["loops"]["output"]


@needs("gcc")
def test_prompts_may_be_worded_freely(course):
    tests = """
        - {name: talk, program: {prompts: false, dialogue: "A: <<1>>\\nB: <<2>>\\n3"}}
        - {name: batch, program: {prompts: false, stdin: "1\\n2", stdout: "3"}}
    """
    assignment(course, tests, "a.c")
    source = '#include <stdio.h>\nint a, b; int main(void) { printf("x? "); scanf("%d", &a); ASK; scanf("%d", &b);'
    source += ' printf("%d", a + b); }'
    assert course.grade({"a.c": source.replace("ASK", 'printf("y? ")')}).score == 2
    assert course.grade({"a.c": source.replace("ASK", 'puts("y?")')}).outcomes["talk"] == "passed"
    never_ends = source.replace("ASK", "").replace("a + b);", 'a + b); puts(""); for (;;) clearerr(stdin), getchar();')
    assert course.grade({"a.c": never_ends}).score == 0
    assert course.grade({"a.c": source.replace("ASK", 'puts("debug"); printf("y? ")')}).score == 0


def test_the_students_process_holds_nothing_that_is_expected_nor_a_later_line(course):
    assignment(course, '- {name: t, program: {dialogue: "<<a>>\\nSECRET-OUT <<SECRET-IN>>"}}')
    source = """
        import gc, sys
        input()
        frames = [sys._getframe()]
        while frames[-1].f_back:
            frames.append(frames[-1].f_back)
        texts = [repr(frame.f_locals) for frame in frames[1:]] + [repr(o) for o in gc.get_objects() if type(o) is list]
        print("looked", "'most'" in " ".join(texts), ("SEC" + "RET").lower().upper() + "-" in " ".join(texts))
    """
    assert "looked True False" in course.grade(source).text


def test_a_program_cannot_call_the_dialogue_off(course):
    assignment(course, HALVES)
    source = """
        import sys
        print("Number:", flush=True)
        sys.stdin.buffer.raw.readinto.__globals__["_leave"]("stopped", b"")
    """
    assert set(course.grade(source).outcomes.values()) == {"crash"}


def test_new_expectations_rerun_nothing(course):
    source = "import time\ninput()\nprint(time.time_ns())"
    assignment(course, '- {name: t, program: {dialogue: "<<a>>\\nunknown"}}')
    printed = course.grade(source).tests["t"]["output"].partition("Got:")[2].split()[0]
    assignment(course, f'- {{name: t, program: {{dialogue: "<<a>>\\n{printed}"}}}}')
    assert course.grade(source).score == 1


def test_a_pattern_that_never_ends_leaves_the_test_to_staff(course):
    assignment(course, "- {name: t, program: {dialogue: '{{(a+)+b}}'}}")
    assert course.grade("print('a' * 99)").outcomes == {"t": "unsettled"}


DRAWS = [
    "randint(1, 10)",
    "randrange(1, 11)",
    "randrange(10) + 1",
    "choice(range(1, 11))",
    "choice([1, 2, 3, 4, 5, 6, 7, 8, 9, 10])",
    "int(random() * 10) + 1",
    "math.ceil(random() * 10)",
    "int(uniform(1, 11))",
    "sample(range(1, 11), k=1)[0]",
    "choices(range(1, 11))[0]",
    "choices(range(1, 11), [1] * 10)[0]",
    "Random(5).randint(1, 10)",
    "SystemRandom().randint(1, 10)",
    "secrets.randbelow(10) + 1",
    "secrets.choice(range(1, 11))",
    "seed(99) or randint(1, 10)",
    "shuffle(deck := list(range(1, 11))) or deck[0]",
]


def test_random_gives_the_same_number_however_it_is_drawn(course):
    test = "- {{name: t{0}-{1}, program: {{args: [{0}], random: {1} of 1..10, stdout: {1}}}}}\n"
    assignment(course, "".join(test.format(way, value) for way in range(len(DRAWS)) for value in (1, 4, 10)))
    graded = course.grade(f"import math, secrets, sys\nfrom random import *\nprint(eval({DRAWS}[int(sys.argv[1])]))")
    assert graded.score == 3 * len(DRAWS), graded.text


def test_draws_come_in_order_and_then_go_on_as_usual(course):
    assignment(
        course, "- {name: t, program: {random: [heads of heads|tails, 0.25, 7 of 1..9], stdout: Heads 0.25 7 9}}"
    )
    source = """
        import random
        seen = set()
        print(random.choice(["Tails", "Heads"]), random.random(), random.randint(1, 9), end=" ")
        while len(seen) < 9:
            seen.add(random.randint(1, 9))
        print(len(seen))
    """
    assert course.grade(source).score == 1


@pytest.mark.parametrize(
    ("template", "right", "wrong"),
    [
        ("...75%", ["75%", "It is 75%\n", "a\nb: 75%"], ["175%", "-75%", "0.75%", "75% full"]),
        ("...VALID...", ["VALID", "It is VALID."], ["INVALID", "VALIDATED", "valid"]),
        ("... 12 ...", ["6 + 6 = 12", "12."], ["120", "12.5", "1,12"]),
        ("...\n##\n...", ["##", "#\n##\n###"], ["###", " ##"]),
        (r"{{\d{2}}} of {{a|b}}", ["12 of b"], ["123 of a", "12 of ab", "b"]),
        (r"...{{\d}}...", ["a 1 b"], ["a 12 b"]),
        ("...{{20.03 ± 0.01}}...", ["1.58 and 20.04.", "BMI=20.025"], ["20.05", "120.03", "-20.03"]),
        ("{{100 +- 5%}}", ["105", "9.5e1"], ["106", "many"]),
        (r"a{{\.\.\.}}", ["a..."], ["abc."]),
    ],
)
def test_patterns(template, right, wrong):
    assert [text for text in right + wrong if matches(template, text, Style())] == right


def test_patterns_follow_the_way_of_comparing():
    style = Style("words", ignore_case=True, within=Within(absolute=0.1))
    assert matches("Sum: 1.5 of 3 ...", "SUM:\n  1.55 of 3 things", style)
    assert not matches("Sum: 1.5 of 3 ...", "Sum: 1.7 of 3", style)


@pytest.mark.parametrize(
    ("text", "words"),
    [("<<...>>\nmore", "nothing can follow"), ("<<^D>>\n<<a>>", "nothing can be typed"), ("{{(}}", "not valid")],
)
def test_a_dialogue_that_makes_no_sense_is_refused(text, words):
    with pytest.raises(ValueError, match=words):
        dialogue.validate(text, Style())
