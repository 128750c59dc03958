"""A submission is prepared once, and no test can tell."""

import json
import random
import re

import pytest
from helpers import ROOT

# Each import gets a mark of its own, which a test that prints it gives away.
MARKED = "import os\nMARK = os.urandom(8).hex()\ndef mark():\n    print('mark', MARK)\n    return 1\n"


def example(name, call, expected, **keys):
    return f"- {json.dumps({'name': name, 'example': f'>>> {call}{chr(10)}{expected!r}', **keys})}\n"


def thrice(call, expected, **keys):
    return "".join(example(f"t{at}", call, expected, **keys) for at in range(3))


def marks(graded):
    return re.findall(r"mark (\w{16})", graded.read("staff.html"))


def test_only_tests_that_agree_in_who_may_see_them_share_an_import(course):
    tests = thrice("mark()", 1) + example("quick", "mark()", 1, limits={"time": 1})
    tests += "".join(example(f"h{at}", "mark()", 1, visibility="hidden") for at in range(2))
    tests += example("later", "mark()", 1, visibility="after_published")
    course.assignment(tests)
    found = marks(course.grade(MARKED, "-j", 1))
    assert [found.index(mark) for mark in found] == [0, 0, 0, 0, 4, 4, 6]


_drawn = random.Random(0)
_, SECOND_DRAW = _drawn.random(), _drawn.random()
# What the file does at import, and a test that passes only if it is the first to run after that.
FIRSTS = {
    "a global": ("seen = []", "seen.append(1) or len(seen)", 1),
    "random state": ("import random; random.random()", "random.random()", SECOND_DRAW),
    "a new file": ("import os", "[os.path.exists('new'), open('new', 'w').close()][0]", False),
    "a new folder": ("import os", "os.makedirs('a/b') or 1", 1),
    "a file made at import": (
        "open('log', 'w').write('a')",
        "open('log', 'a').write('b') and open('log').read()",
        "ab",
    ),
    "a change of one size": ("", "[open('d/n.txt').read(), open('d/n.txt', 'r+').write('2')][0]", "1"),
    "a new file further down": ("", "open('d/new', 'x').write('2')", 1),
    "a removed file": ("import os", "os.remove('d/n.txt') or 1", 1),
    "another folder": ("import os; os.chdir('d')", "open('n.txt').read()", "1"),
    "an open file": ("data = open('d/n.txt')", "data.read()", "1"),
    "standard input": ("import os; os.dup2(n := os.open('d/n.txt', 0), 0); os.close(n)", "input()", "1"),
    "shared memory": ("import mmap; m = mmap.mmap(-1, 1)", "[m[0], m.write(b'x')][0]", 0),
    "a lock": ("import multiprocessing; lock = multiprocessing.Lock()", "lock.acquire(timeout=0.1)", True),
    "a thread": (
        "import concurrent.futures as f; pool = f.ThreadPoolExecutor(1); pool.submit(int).result()",
        "pool.submit(abs, -1).result(1)",
        1,
    ),
    "a process": ("import subprocess; p = subprocess.Popen(['sh', '-c', 'sleep 0.1; exit 3'])", "p.wait()", 3),
    "a timer": ("import signal; signal.alarm(100)", "signal.alarm(0) > 0", True),
    "its id": ("import os; me = os.getpid()", "me == os.getpid()", True),
    "a later thread": ("import concurrent.futures as f", "f.ThreadPoolExecutor(1).submit(abs, -1).result(1)", 1),
}


@pytest.mark.parametrize("kind", FIRSTS)
def test_each_test_starts_as_if_it_were_the_only_one(course, kind):
    source, call, expected = FIRSTS[kind]
    course.assignment(thrice(call, expected))
    graded = course.grade({"solution.py": source, "d/n.txt": "1"}, "-j", 1)
    assert graded.score == 3, graded.text


def test_the_import_counts_against_each_tests_limits(course):
    source = """
        import time
        def work(seconds):
            until = time.process_time() + seconds
            while time.process_time() < until: pass
            return 1
        work(0.5)
        held = bytearray(b"x") * (60 << 20)
        print("imported")
    """
    tests = example("fits", "work(0.1)", 1) + example("too long", "work(0.7)", 1)
    tests += example("rewrites", "held.reverse() or 1", 1)
    tests += example("too large", "len(bytearray(b'x') * (60 << 20)) > 0", True)
    tests += example("shorter limit", "1", 1, limits={"time": 0.3}) + example("last", "work(0.1)", 1)
    course.assignment(tests, top="limits: {time: 1, memory: 100}")
    graded = course.grade(source, "-j", 1)
    assert list(graded.outcomes.values()) == ["passed", "timeout", "passed", "memory", "timeout", "passed"]
    assert all("imported" in graded.tests[name]["output"] for name in ("fits", "rewrites", "last"))


@pytest.mark.parametrize("number", ["SIGKILL", "SIGSTOP"])
def test_a_prepared_process_that_is_lost_is_prepared_again(course, number):
    source = (
        MARKED
        + f"""
import signal
me = int(os.readlink('/proc/self'))
def strike():
    os.kill(me, signal.{number})
    return 1
"""
    )
    course.assignment(example("strike", "strike()", 1) + thrice("mark()", 1))
    graded = course.grade(source, "-j", 1)
    assert graded.score == 4 and len(set(marks(graded))) == 1


def test_work_that_is_handed_to_the_prepared_process_counts(course):
    source = """
        import os, signal, time
        me = int(os.readlink('/proc/self'))
        def spin(*_):
            until = time.process_time() + 20
            while time.process_time() < until: pass
        signal.signal(signal.SIGUSR1, spin)
        def delegate():
            os.kill(me, signal.SIGUSR1)
            time.sleep(2)
            return 1
    """
    course.assignment(example("delegates", "delegate()", 1) + example("next", "1", 1), top="limits: {time: 0.5}")
    graded = course.grade(source, "-j", 1)
    assert graded.outcomes == {"delegates": "timeout", "next": "passed"}
    assert "CPU time" in graded.tests["delegates"]["output"]


@pytest.mark.parametrize(
    ("source", "words"),
    [("def add(a, b)\n", "SyntaxError"), ("x = 1\ny = x / 0", "ZeroDivisionError"), ("while True: pass", "never ends")],
)
def test_a_file_that_cannot_be_imported_is_reported_once_at_the_top(course, source, words):
    tests = thrice("add(1, 2)", 3, hint="Add them.") + example("h", "add(1, 2)", 3, visibility="hidden")
    course.assignment(tests, top="limits: {time: 0.3}")
    graded = course.grade(source)
    assert graded.score == 0 and words in graded.results["output"]
    for text in (graded.text, graded.read("report.html"), graded.read("staff.html")):
        assert text.count(words) == 1 and "Add them." not in text


def test_a_limit_of_hidden_tests_alone_is_not_given_away_at_the_top(course):
    hidden = example("h", "1", 1, visibility="hidden", limits={"time": 0.1})
    course.assignment(example("v", "1", 1) + hidden)
    graded = course.grade("import time\nwhile time.process_time() < 0.3: pass")
    assert graded.outcomes == {"v": "passed", "h": "timeout"} and "imported" not in graded.results["output"]


def test_a_language_from_a_plugin(course):
    (plugin,) = re.findall(
        r"```python\n(from autograder import Language.*?)```", (ROOT / "docs/plugins.md").read_text(), re.S
    )
    tests = "".join(f"- {{name: t{n}, program: {{stdin: '{n}', args: [x], stdout: 'x {2 * n}'}}}}\n" for n in range(3))
    spec = course.assignment(tests, {"plugin.py": "from autograder import hookimpl\n" + plugin}) / "spec.yaml"
    spec.write_text(spec.read_text().replace("solution.py", "double.sh"))
    assert course.grade({"double.sh": "read n; echo $1 $((2 * n))"}).score == 3
    assert course.grade({"double.sh": "read n; echo $1 $((2 + n))"}).score == 1
    broken = course.grade({"double.sh": "if then"})
    assert broken.score == 0 and broken.text.count("double.sh could not be built") == 1
