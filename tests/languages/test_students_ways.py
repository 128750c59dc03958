"""Right programs pass in each of the ways that students write them."""

import os
import tempfile

import pytest
from classes import Class
from toolchains import assignment, needs, program

ANY = ["a.c or a.py or a.js or A.java"]
C = '#include <stdio.h>\nint main(void) {{ int n; while ({0}, scanf("%d", &n) == 1) {1}; }}\n'
EVEN = 'if (n % 2 == 0) printf("%d\\n", n)'
PYTHON = "import sys\nfor _ in range(3):\n    {0}\n    if n % 2 == 0:\n        print(n)\n"


def totals(course, work):
    course.write(work, "work")
    return {student: float(total) for student, total in Class(course, "work").totals.items()}


@needs("gcc")
def test_a_prompt_may_be_printed_in_any_way(course):
    cases = {"some": ("1\n2\n4", "2\n4"), "none": ("1\n3\n5", "")}
    tests = [{"name": name, "program": {"stdin": a, "stdout": b, "prompts": False}} for name, (a, b) in cases.items()]
    assignment(course, ANY, tests)
    right = {
        "c_cursor/a.c": C.format('printf("N: ")', EVEN),
        "c_line/a.c": C.format('puts("N:")', EVEN),
        "c_none/a.c": C.format("0", EVEN),
        "py_input/a.py": PYTHON.format('n = int(input("N: "))'),
        "py_cursor/a.py": PYTHON.format('print("N: ", end=""); n = int(input())'),
        "py_line/a.py": PYTHON.format('print("N:"); n = int(sys.stdin.readline())'),
    }
    wrong = {
        "c_echoes/a.c": C.format("0", 'printf("%d\\n", n)'),
        "py_debugs/a.py": PYTHON.format('print("here"); n = int(input("N: "))'),
    }
    expected = {name.partition("/")[0]: 2 * (name in right) for name in right | wrong}
    assert totals(course, right | wrong) == expected


@needs("node")
def test_node_ends_once_readline_is_closed(course):
    assignment(course, ANY, [{"name": "t", "program": {"dialogue": "A? <<1>>\nB? <<2>>\n12"}}])
    source = """const rl = require("readline").createInterface({input: process.stdin, output: process.stdout});
        rl.question("A? ", a => rl.question("B? ", b => { console.log(a + b); rl.close(); }));"""
    assert totals(course, {"closes/a.js": source, "stays/a.js": source.replace("rl.close();", "")}) == {
        "closes": 1,
        "stays": 0,
    }


@needs("gcc", "make")
@pytest.mark.parametrize("keys", [{}, {"build": "make a"}, {"sanitize": True}])
def test_void_main_ends_with_status_0_unless_it_exits(course, keys):
    assignment(course, ["a.c"], **keys)
    source = '#include <stdio.h>\n#include <stdlib.h>\nvoid main() { printf("3\\n"); }\n'
    work = {"returns/a.c": source, "exits/a.c": source.replace("; }", "; exit(1); }")}
    work["int/a.c"] = source.replace("void", "/* void main() */ int").replace("; }", "; return 1; }")
    assert totals(course, work) == {"returns": 1, "exits": 0, "int": 0}


@needs("gcc", "javac")
def test_a_missing_main_is_named(course):
    assignment(course, ANY)
    assert "There is no `main` function" in course.grade({"a.c": "int f(void) { return 1; }"}).text
    assignment(course, ["A.java"])
    graded = course.grade({"A.java": "class A { static int main(int n) { return n; } }"})
    assert "must be declared as `public static void main" in graded.text


@pytest.mark.parametrize("take", ["deck.pop()", "deck.pop(0)", "deck[-1], deck.pop(-2)"])
def test_fixed_draws_are_dealt_from_either_end(course, take):
    draws = {"random": ["4 of 1..10", "9 of 1..10"], "stdout": "4 9"}
    assignment(course, ["a.py"], [{"name": "t", "program": draws}])
    both = take if "," in take else f"{take}, {take}"
    source = f"import random\ndeck = list(range(1, 11))\nrandom.shuffle(deck)\nprint({both})"
    assert course.grade({"a.py": source}).score == 1


@needs("gcc", "/dev/shm")
def test_a_write_through_a_mapping_does_not_reach_the_next_test(course, monkeypatch):
    assignment(course, ["a.c"], [program(name, "", "a") for name in "123"], {"data": "a"}, provided=["data"])
    source = """#include <fcntl.h>
        #include <stdio.h>
        #include <sys/mman.h>
        int main(void) {
            char *data = mmap(0, 1, PROT_READ | PROT_WRITE, MAP_SHARED, open("data", O_RDWR), 0);
            putchar(*data);
            ++*data;
        }"""
    if os.statvfs("/dev/shm").f_flag & os.ST_NOEXEC:
        pytest.skip("needs a tmpfs that programs can run from")
    with tempfile.TemporaryDirectory(dir="/dev/shm") as in_memory:
        os.chmod(in_memory, 0o755)
        monkeypatch.setenv("TMPDIR", in_memory)
        assert course.grade({"a.c": source}).score == 3


@needs("javac")
def test_java_has_dollars_and_all_its_modules(course):
    assignment(course, ["A.java"], [program("t", "", "$1,234.50")])
    source = """class A { public static void main(String[] words) {
        System.out.println(java.text.NumberFormat.getCurrencyInstance().format(1234.5)); } }"""
    work = {"plain/A.java": source, "unused/A.java": f"import javax.swing.*; import java.sql.Date; {source}"}
    assert totals(course, work) == {"plain": 1, "unused": 1}


@needs("javac")
@pytest.mark.parametrize("imported", ["", "import hw.Adder;"])
def test_a_package_line_beside_a_driver(course, imported):
    driver = imported + "class Main { public static void main(String[] a) { System.out.println(Adder.add(1, 2)); } }"
    assignment(course, ["Adder.java"], own={"Main.java": driver}, provided=["Main.java"])
    adder = "package hw; import hw.sub.Plus; public class Adder { public static int add(int a, int b) {"
    plus = "package hw.sub; public class Plus { public static int of(int a, int b) { return a + b; } }"
    assert course.grade({"Adder.java": adder + " return Plus.of(a, b); } }", "sub/Plus.java": plus}).score == 1


@needs("gcc", "make")
def test_headers_and_folders_as_they_were_at_home(course):
    assignment(course, ["a.c", "Makefile"], build="make")
    work = {
        "a.c": '#include <stdio.h>\n#include "Inc\\Three.h"\nint main(void) { printf("%d", THREE); }',
        "inc/three.h": "#define THREE 3\n",
        "Makefile": "a:\n\tgcc -c a.c -o obj/a.o\n\tgcc obj/a.o -o a\n",
        "obj/a.o": "stale",
    }
    graded = course.grade(work)
    assert graded.score == 1, graded.text


@needs("node")
def test_a_missing_module_is_reported_without_the_graders_folder(course):
    assignment(course, ["a.js"])
    graded = course.grade({"a.js": 'require("prompt-sync");'})
    assert "Cannot find module 'prompt-sync'" in graded.text and "/work/" not in graded.text


@needs("gcc")
def test_mathematics_links_though_only_a_header_of_the_students_includes_it(course):
    spec = "title: Root\nfiles: [root.c]\nquestions: [{id: q, tests: [{name: t, program: {stdin: '9', stdout: '3'}}]}]"
    course.write({"spec.yaml": spec}, "assignments/sums")
    source = '#include "own.h"\nint main(void) { double x; scanf("%lf", &x); printf("%g\\n", sqrt(x)); }'
    assert course.grade({"root.c": source, "own.h": "#include <math.h>\n#include <stdio.h>\n"}).score == 1
