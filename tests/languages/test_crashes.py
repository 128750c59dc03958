"""A program that crashes or throws is told why, and at which of its lines."""

import re

import pytest
from toolchains import assignment, needs, program

# The input chooses a fault. A comment gives its number, its outcome, and words of its message.
C = """#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
int write, raise;
int endless(int n) { return endless(n + 1) + 1; } // 2 crash stack overflowed
int deep(int n) { return n ? deep(n - 1) + 1 : 0; }
int main(void) {
    int n;
    char *none = 0, *block = malloc(8);
    scanf("%d", &n);
    if (n == 1) *none = 1; // 1 crash segmentation fault
    if (n == 2) endless(0);
    if (n == 3) return strlen(none); // 3 crash segmentation fault
    if (n == 4) return n / (n - 4); // 4 crash arithmetic error
    assert(n != 5); // 5 crash assertion failed
    free(block);
    if (n == 6) free(block); // 6 crash freed memory twice
    deep(500000);
    puts("ok");
}
"""
CPP = """#include <iostream>
#include <vector>
int get(std::vector<int> &v) { return v.at(5); } // 1 exception std::out_of_range
int main() {
    int n;
    std::vector<int> v;
    std::cin >> n;
    if (n == 1) get(v);
    if (n == 2) throw 5; // 2 exception an exception
    if (n == 3) v.resize(3e9); // 3 memory Out of memory
    std::cout << "ok";
}
"""
SANITIZED = """#include <iostream>
#include <cstdio>
#include <string>
void thrower(int n) { char a[40] = "", b[13] = ""; n ? thrower(n - 1 + a[0] + b[0]) : (void)std::string().substr(5); }
void reuse_the_stack() { char wide[9000]; snprintf(wide, 9000, "%8000d", 1); }
int main() {
    int n, *block = new int[2], most = 2147483647;
    std::cin >> n;
    try { thrower(20); } catch (std::exception &) {}
    reuse_the_stack();
    if (n == 1) block[n + 1] = 0; // 1 crash outside a block
    if (n == 2) delete[] block;
    if (n == 2) return block[0]; // 2 crash after freeing it
    if (n == 3) most += n; // 3 crash integer overflowed
    std::cout << "ok";
}
"""
JAVA = """import java.util.*;
public class Main {
    static int endless(int n) { return endless(n + 1) + 1; } // 2 exception StackOverflowError
    static int deep(int n) { return n == 0 ? 0 : deep(n - 1) + 1; }
    public static void main(String[] args) {
        int n = new Scanner(System.in).nextInt();
        if (n == 1) Integer.parseInt("x"); // 1 exception NumberFormatException
        if (n == 2) endless(0);
        if (n == 3) args = new String[100_000_000]; // 3 memory more than 256 MiB
        Arrays.fill(new int[35_000_000], deep(100_000));
        System.out.println("ok");
    }
}
"""
JAVASCRIPT = """const n = Number(require("fs").readFileSync(0, "utf8"));
const inner = (x) => x.y.z; // 1 exception TypeError
if (n === 1) inner({});
if (n === 2) throw "text"; // 2 exception an exception
if (n === 3) Promise.reject(new RangeError("late")); // 3 exception RangeError
console.log("ok");
"""


@pytest.mark.parametrize(
    ("file", "source", "keys"),
    [
        pytest.param("a.c", C, {}, marks=needs("gcc"), id="c"),
        pytest.param("a.cpp", CPP, {}, marks=needs("g++"), id="cpp"),
        pytest.param("a.cpp", SANITIZED, {"sanitize": True}, marks=needs("g++"), id="sanitized"),
        pytest.param("Main.java", JAVA, {}, marks=needs("javac"), id="java"),
        pytest.param("a.js", JAVASCRIPT, {}, marks=needs("node"), id="javascript"),
    ],
)
def test_each_fault_has_its_line(course, file, source, keys):
    found = ((line, re.search(r"// (\d) (\w+) (.*)", text)) for line, text in enumerate(source.splitlines(), 1))
    faults = {match[1]: (line, match[2], match[3]) for line, match in found if match}
    assignment(course, [file], [program(n, n, "ok") for n in ("0", *faults)], limits={"memory": 256}, **keys)
    graded = course.grade({file: source}, "-j1")
    assert graded.outcomes == {"0": "passed"} | {n: outcome for n, (_, outcome, _) in faults.items()}
    for n, (line, _, words) in faults.items():
        message = graded.tests[n]["output"].partition("\n")[0]
        assert words in message and f"at {file}, line {line}." in message


@needs("node")
def test_an_exception_cannot_carry_a_held_out_input_into_the_message(course):
    assignment(course, ["a.js"], [program("h", "Secret77", visibility="after_published")])
    source = 'const e = new Error(); e.stack = require("fs").readFileSync(0, "utf8").trim() + ": x"; throw e;'
    graded = course.grade({"a.js": source})
    assert graded.outcomes == {"h": "exception"} and "Secret77" not in graded.tests["h"]["output"]
