"""A submission is built once, as its author would have built it, and apart from its tests."""

import os
import re
import subprocess
import sys
import zipfile

import pytest
from classes import Class
from helpers import ROOT
from toolchains import SUM, assignment, needs, program

ADD = "int add(int a, int b) { return a + b; }\n"
DRIVER = '#include <stdio.h>\n#include <add.h>\nint main(void) { printf("%d\\n", add(1, 2)); }\n'
KINDS = {"c": "gcc", "cpp": "g++", "java": "javac", "javascript": "node"}


@pytest.mark.parametrize("kind", [pytest.param(kind, marks=needs(tool)) for kind, tool in KINDS.items()])
def test_a_new_assignment_passes_check(course, kind):
    assert course.run("new", "mean", "--language", kind).returncode == 0
    checked = course.run("check", "mean", "--strict")
    assert checked.returncode == 0 and "drops_fraction" in checked.stdout, checked.stdout + checked.stderr


@needs("gcc")
def test_a_compile_error_is_shown_once_with_its_line(course):
    tests = [program("a"), program("b", visibility="hidden"), program("c", provided=["in.txt"], visibility="hidden")]
    assignment(course, ["sum.c"], tests, {"in.txt": "data"})
    graded = course.grade({"sum.c": "int main(void) {\n    return missing_name;\n}\n"})
    assert graded.score == 0 and "The first error is at sum.c, line 2." in graded.text
    for text in (graded.text, graded.read("report.html"), graded.results["output"]):
        assert text.count("undeclared (first use") == 1 and "return missing_name;" in text


@needs("gcc")
def test_a_hidden_driver_is_not_quoted_in_a_compile_error(course):
    own = {"main.c": "int add(int, int); int main(void) { secret_function(77123); }"}
    assignment(course, ["add.c"], [program("h", provided=["main.c"], visibility="hidden")], own)
    graded = course.grade({"add.c": ADD})
    assert "secret_function" in graded.read("staff.html") and "secret_function" not in graded.read("report.html")


@needs("gcc")
def test_drivers_headers_helpers_and_leftovers(course):
    own = {"main.c": DRIVER, "add.h": "int add(int, int);\n"}
    assignment(course, ["add.c"], own=own, provided=list(own))
    by_helper = "int plus(int, int);\nint add(int a, int b) { return plus(a, b); }\n"
    work = {
        "plain": {"add.c": ADD},
        "own_main": {"add.c": ADD + "int main() { return 1; }", "main.c": "broken", "add.h": "broken"},
        "old_copy": {"add.c": ADD, "add_old.c": ADD + "broken", "add.o": "stale"},
        "helper": {"add.c": by_helper, "plus.c": ADD.replace("add", "plus"), "try.c": "int main() { return 1; }"},
        "included": {"add.c": '#include "more.c"\n', "more.c": ADD},
        "utf16": {"add.c": f"// é\r\n{ADD}".encode("utf-16")},
        "in_folder": {"src/add.c": ADD, "notes.txt": "beside"},
        "wrong": {"add.c": ADD.replace("+", "-")},
    }
    for student, files in work.items():
        course.write(files, f"work/{student}")
    assert Class(course, "work").totals == dict.fromkeys(work, "1") | {"wrong": "0"}


@needs("javac")
def test_java_as_editors_leave_it(course):
    assignment(course, ["Sum.java"])
    helped = SUM["Sum.java"].replace("a + b", "Adder.add(a, b)")
    adder = "class Adder { static int add(int a, int b) { return a + b; } }"
    work = {
        "package": {"src/hw/Sum.java": f"package hw;\n{helped}", "src/hw/More.java": f"package hw;\n{adder}"},
        "marked": {"Sum.java": SUM["Sum.java"].encode("utf-8-sig"), "Old.java": "broken", "Sum.class": "stale"},
        "misnamed": {"Main.java": f"// José\r\n{SUM['Sum.java']}".replace("Sum", "Main").encode("cp1252")},
    }
    for student, files in work.items():
        course.write(files, f"work/{student}")
    assert Class(course, "work").totals == dict.fromkeys(work, "1")


@needs("gcc", "make")
@pytest.mark.parametrize("how", [[], ["--unconfined"]])
def test_a_makefile(course, how):
    tests = [program("right"), program("crash", "0 0")]
    assignment(course, ["main.c", "Makefile"], tests, build="make", sanitize=True)
    makefile = "calc: main.c made.h\n\t$(CC) -o calc main.c\nmade.h: tool.c\n\tcc tool.c\n\t./a.out >$@\n\trm a.out\n"
    files = {
        "Makefile": makefile,
        "tool.c": '#include <stdio.h>\nint main(void) { puts("#define SIZE 1"); }',
        "main.c": '#include "made.h"\n' + SUM["sum.c"].replace("printf", "int v[SIZE]; v[!a] = 0; printf"),
        "calc": b"\x7fELF built at home",
    }
    graded = course.grade(files, *how)
    assert graded.outcomes == {"right": "passed", "crash": "crash"}
    assert "main.c, line 3" in graded.tests["crash"]["output"]


@needs("gcc")
def test_a_build_is_done_once_and_has_limits_of_its_own(course):
    work = "import time\nkept = b'x' * (90 << 20)\nwhile time.process_time() < 0.6: pass"
    build = "python3 work.py; date +%N >stamp; gcc sum.c -o sum"
    tests = [program("a", stdout=""), program("b", stdout=""), program("c", stdout="", visibility="after_published")]
    limits = {"time": 0.4, "memory": 64}
    assignment(course, ["sum.c"], tests, {"work.py": work}, provided=["work.py"], build=build, limits=limits)
    graded = course.grade(
        {"sum.c": '#include <stdlib.h>\nint main(void) { system("cat stamp >&2; rm stamp"); }'}, "-j1"
    )
    assert graded.score == 3
    (stamp,) = {graded.tests[name]["output"].split()[-1] for name in "ab"}
    assert graded.read("staff.html").count(stamp) == 3

    assignment(course, ["sum.c"], tests, provided=["work.py"], build=build, limits={"prepare": 0.3})
    assert course.grade({"sum.c": SUM["sum.c"]}).text.count("The build did not finish within 0.3 s") == 1


@needs("g++")
def test_a_precompiled_header_does_not_hide_a_missing_include(course):
    assignment(course, ["sum.cpp"])
    course.write({"a/sum.cpp": "#include <iostream>\n" + SUM["sum.cpp"]}, "work")
    course.write({"b/sum.cpp": SUM["sum.cpp"].partition("\n")[2]}, "work")
    assert Class(course, "work", "-j1").totals == {"a": "1", "b": "0"}


@needs("gcc")
def test_new_options_or_a_new_compiler_run_the_tests_again(course):
    source = {"sum.c": '#include <stdio.h>\nint main(void) { printf("%d\\n", N); }'}
    for n, score in ((3, 1), (4, 0)):
        assignment(course, ["sum.c"], cflags=f"-DN={n}")
        assert course.grade(source).score == score
    compiler = course.write({"gcc": '#!/bin/sh\nexec /usr/bin/gcc "$@" -UN -DN=3\n'}, "tools/bin") / "gcc"
    compiler.chmod(0o755)
    assert course.grade(source, "--unconfined").score == 0
    assert course.grade(source, "--unconfined", env={"PATH": f"{compiler.parent}:{os.environ['PATH']}"}).score == 1


def test_a_missing_toolchain_is_a_grader_error_that_names_the_package(course):
    assignment(course, ["Sum.java or sum.py"])
    bare = {"PATH": os.path.dirname(sys.executable)}
    graded = course.grade({"Sum.java": SUM["Sum.java"]}, env=bare)
    assert graded.status == 1 and graded.outcomes == {"t": "error"} and "install default-jdk-headless" in graded.text
    assert course.grade({"sum.py": SUM["sum.py"]}, student="pat", env=bare).score == 1


@needs("gcc", "make")
def test_the_exports_bring_what_the_language_needs(course):
    own = {"reference/sum.c": SUM["sum.c"], "starter/sum.c": "int main(void) {}\n"}
    assignment(course, ["sum.c or sum.js"], own=own, build="make sum", system_packages=["libgtest-dev"])
    for kind in ("gradescope", "handout"):
        exported = course.run("export", kind, "sums", "-o", f"{kind}.zip")
        assert exported.returncode == 0, exported.stdout + exported.stderr
        zipfile.ZipFile(course.folder / f"{kind}.zip").extractall(course.folder / kind)
    setup = (course.folder / "gradescope/setup.sh").read_text()
    assert all(f"missing+=({package})" in setup for package in ("build-essential", "nodejs", "make"))
    assert "missing=(libgtest-dev)" in setup
    subprocess.run(["bash", "-n"], input=setup, text=True, check=True)

    (script,) = (course.folder / "handout").rglob("selfcheck.py")
    (script.parent / "sum.c").write_text(SUM["sum.c"])
    checked = subprocess.run([sys.executable, script], capture_output=True, text=True)
    assert "Score: 1/1" in checked.stdout, checked.stdout + checked.stderr


def test_keys_for_building_are_refused_where_nothing_is_built(course):
    assignment(course, ["sum.py"], sanitize=True)
    refused = course.run("check", "sums")
    assert refused.returncode and "would do nothing" in refused.stdout + refused.stderr


@needs("perl")
def test_the_manuals_language(course):
    (plugin,) = re.findall(r"```python\n(.*?)```", (ROOT / "docs/languages.md").read_text(), re.S)
    assignment(course, ["*.pl or *.py"], own={"plugin.py": plugin})
    course.write({"a/x.pl": "use strict; my ($x, $y) = split ' ', <>; print $x + $y;", "b/y.pl": "if {"}, "work")
    assert Class(course, "work").totals == {"a": "1", "b": "0"}


@needs("g++")
def test_a_header_alone(course):
    own = {"main.cpp": DRIVER.replace("<add.h>", '"add.h"')}
    assignment(course, ["add.h"], own=own, provided=["main.cpp"], cflags="-Wall")
    assert course.grade({"add.h": f"template <class T> {ADD.replace('int', 'T')}"}).score == 1
    assert "at add.h, line 1" in course.grade({"add.h": ADD.replace("a + b", "*(int *)0")}).text


@needs("gcc")
def test_nothing_is_left_from_one_test_for_the_next(course):
    """The process that starts the programs is kept between tests, for speed."""
    source = """#include <stdio.h>
    #include <stdlib.h>
    #include <string.h>
    #include <time.h>
    #include <unistd.h>
    int main(void) {
        int n = getchar(), clean = access("new", F_OK) && access("/dev/shm/autograder-left", F_OK);
        clean &= fgetc(fopen("a.c", "r")) == '#';
        if (n == 'n') fopen("new", "w");
        if (n == 'c') fopen("a.c", "w");
        if (n == 's') fopen("/dev/shm/autograder-left", "w");
        if (n == 'm') memset(malloc(70 << 20), 1, 70 << 20);
        if (n == 'f' && !fork()) { close(1); usleep(100000); fopen("new", "w"); return 0; }
        while (clock() < CLOCKS_PER_SEC * (n == 't' ? 0.2 : n == 'T' ? 0.6 : 0));
        if (n == 'e') fputs("said once", stderr);
        puts(clean ? "clean" : "dirty");
    }"""
    tests = [program(f"{at}{deed}", deed, "clean") for at, deed in enumerate("e-n-c-s-fttttT-m--")]
    assignment(course, ["a.c"], tests, limits={"time": 0.5, "memory": 64})
    graded = course.grade({"a.c": source}, "-j1")
    failed = {name: outcome for name, outcome in graded.outcomes.items() if outcome != "passed"}
    assert failed == {"13T": "timeout", "15m": "memory"} and graded.read("results.json").count("said once") == 1


@needs("gcc")
def test_a_deep_stack_and_the_line_of_an_endless_loop(course):
    source = """#include <stdio.h>
    int deep(int n) { return n ? deep(n - 1) + 1 : 0; }
    int main(void) {
        if (getchar() == 'l') for (;;);
        printf("%d", deep(4000000));
    }"""
    deep = {"name": "deep", "program": {"stdin": "d", "stdout": "4000000", "deep_stack": True}}
    assignment(course, ["a.c"], [deep, program("usual", "d"), program("loop", "l", limits={"time": 0.3})])
    graded = course.grade({"a.c": source}, "-j1")
    assert graded.outcomes == {"deep": "passed", "usual": "crash", "loop": "timeout"}
    assert "at a.c, line 4" in graded.tests["loop"]["output"]


@needs("gcc")
def test_a_compiler_that_can_build_nothing_costs_no_points(course):
    assignment(course, ["sum.c or sum.py"], own={"reference/sum.py": SUM["sum.py"]})
    compiler = course.write({"gcc": '#!/bin/sh\nexec /usr/bin/gcc -nostdinc "$@"\n'}, "tools/bin") / "gcc"
    compiler.chmod(0o755)
    graded = course.grade({"sum.c": SUM["sum.c"]}, env={"PATH": f"{compiler.parent}:{os.environ['PATH']}"})
    assert graded.outcomes == {"t": "error"} and "Is build-essential installed" in graded.text


@needs("javac")
def test_java_built_into_a_folder(course):
    assignment(course, ["Sum.java"], build="mkdir -p out/classes && javac -d out/classes *.java")
    assert course.grade({"Sum.java": f"package hw.one;\n{SUM['Sum.java']}"}, "-j1").score == 1


@needs("gcc")
def test_other_checks_take_a_c_file_as_data(course):
    """As before there was C: a suite builds it in its own way, and Python beside it is what runs."""
    suite = """
    import subprocess
    def test_compiles():
        subprocess.run(["gcc", "-c", "add.c"], check=True)
    """
    assignment(course, ["add.c"], [{"name": "s", "pytest": "test_c.py"}], {"test_c.py": suite, "reference/add.c": ADD})
    assert course.grade({"add.c": ADD}).score == 1
    assignment(course, ["add.c", "sum.py"], [program("python"), program("c", file="add.c")], name="both")
    graded = course.grade({"add.c": ADD, "sum.py": SUM["sum.py"]}, assignment="both")
    assert graded.outcomes == {"python": "passed", "c": "exception"}
