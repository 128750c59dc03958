"""Unit-test programs that report in JUnit's XML."""

import re
import subprocess

import pytest
from classes import Class
from helpers import ROOT
from toolchains import assignment, needs

SUITE = """#include <stdio.h>
int add(int, int);
static const char *unless(int right) { return right ? "" : "<failure message='not \\x1b right'/>"; }
int main(void) {
    const char *small = unless(add(1, 2) == 3), *negative = unless(add(-1, -2) == -3);
    FILE *report = fopen("report.xml", "w");
    fprintf(report, "<testsuite><testcase name='small'>%s</testcase><testcase name='negative'>%s</testcase>"
        "<testcase name='later'><skipped/></testcase></testsuite>", small, negative);
}
"""
ADD = "int add(int a, int b) {\n    return a + b;\n}\n"
PASSING = "<testsuite><testcase name='small'/><testcase name='negative'/></testsuite>"


def documented(heading):
    """The first spec under this heading of the manual."""
    manual = (ROOT / "docs/languages.md").read_text()
    return re.search(r"```yaml\n(.*?)```", manual.partition(heading)[2], re.S)[1]


@needs("gcc")
def test_each_of_the_references_tests_is_a_result(course):
    tests = [{"name": "unit", "points": 4, "junit": "./add", "provided": ["suite.c"]}]
    assignment(course, ["add.c"], tests, {"suite.c": SUITE, "reference/add.c": ADD})
    checked = course.run("check", "sums").stdout
    assert "could forge its results" in checked
    work = {
        "right/add.c": ADD,
        "half/add.c": ADD.replace("a + b", "a > 0 ? a + b : 0"),
        "crash/add.c": ADD.replace("a + b", "*(int *)0"),
        "exits/add.c": "#include <stdlib.h>\n" + ADD.replace("return a + b", "exit(0)"),
        "exits/report.xml": PASSING,
        "broken/add.c": "broken",
    }
    course.write(work, "work")
    graded = Class(course, "work")
    assert graded.totals == {"right": "4", "half": "2", "crash": "0", "exits": "0", "broken": "0"}
    reports = {name: (graded.folder / name / "sums/report.html").read_text() for name in graded.totals}
    assert "not ? right" in reports["half"] and "later" not in reports["half"]
    assert "at add.c, line 2" in reports["crash"] and "ended without a report" in reports["exits"]
    assert reports["broken"].count("error: expected") == 1


@needs("g++", "/usr/include/gtest")
def test_googletest_as_the_manual_has_it(course):
    suite = "#include <gtest/gtest.h>\nint add(int, int);\n"
    suite += "TEST(Add, Small) { EXPECT_EQ(add(1, 2), 3); }\nTEST(Add, Zero) { EXPECT_EQ(add(1, 0), 1); }\n"
    files = {"spec.yaml": documented("### GoogleTest"), "add_test.cpp": suite, "reference/add.cpp": ADD}
    course.write(files, "assignments/sums")
    graded = course.grade({"add.cpp": ADD.replace("+", "-")})
    assert graded.outcomes == {"Small": "wrong", "Zero": "passed"} and "Which is: -1" in graded.text


@needs("javac", "/usr/share/java/junit-platform-console-standalone.jar")
def test_junit_5_as_the_manual_has_it(course):
    suite = """import org.junit.jupiter.api.*;
    class AdderTest {
        @Test void small() { Assertions.assertEquals(3, Adder.add(1, 2)); }
        @Test void zero() { Assertions.assertEquals(1, Adder.add(1, 0)); }
    }"""
    adder = f"class Adder {{ static {ADD} }}"
    files = {"spec.yaml": documented("### JUnit 5"), "AdderTest.java": suite, "reference/Adder.java": adder}
    course.write(files, "assignments/sums")
    graded = course.grade({"Adder.java": adder.replace("+", "-")})
    assert graded.outcomes == {"small()": "wrong", "zero()": "passed"}, graded.text


@needs("node")
def test_a_report_that_is_printed(course):
    suite = """const test = require("node:test"), assert = require("assert"), add = require("./add.js");
    test("small", () => assert.equal(add(1, 2), 3));
    test("zero", () => assert.equal(add(1, 0), 1));"""
    if subprocess.run(
        ["node", "--test-reporter=junit", "-e", "require('node:test')('t')"], capture_output=True
    ).returncode:
        pytest.skip("needs Node 20")
    tests = [{"name": "unit", "junit": "node --test --test-reporter=junit", "provided": ["add.test.js"]}]
    right = "module.exports = (a, b) => a + b;"
    assignment(course, ["add.js"], tests, {"add.test.js": suite, "reference/add.js": right})
    assert course.grade({"add.js": right.replace("+", "-")}).outcomes == {"small": "wrong", "zero": "passed"}
