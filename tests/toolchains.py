"""What the tests of built languages share."""

import json
import os
import shutil

import pytest

SUM = {
    "sum.c": '#include <stdio.h>\nint main(void) { int a, b; scanf("%d %d", &a, &b); printf("%d\\n", a + b); }\n',
    "sum.cpp": '#include <iostream>\nint main() { int a, b; std::cin >> a >> b; std::cout << a + b << "\\n"; }\n',
    "Sum.java": """public class Sum { public static void main(String[] args) {
        var in = new java.util.Scanner(System.in); int a = in.nextInt(), b = in.nextInt(); System.out.println(a + b);
    } }\n""",
    "sum.js": 'const [a, b] = require("fs").readFileSync("/dev/stdin", "utf8").split(" ").map(Number);\n'
    "console.log(a + b);\n",
    "sum.py": "a, b = map(int, input().split())\nprint(a + b)\n",
}


def needs(*tools):
    """CI has them all."""
    lacking = [tool for tool in tools if not shutil.which(tool) and not os.path.exists(tool)]
    return pytest.mark.skipif(bool(lacking) and not os.environ.get("CI"), reason=f"needs {', '.join(lacking)}")


def program(name, stdin="1 2", stdout="3", **keys):
    return {"name": name, "program": {"stdin": stdin, "stdout": stdout}, **keys}


def assignment(course, files, tests=None, own=None, name="sums", **keys):
    """`own` are the files in its folder, and `keys` those at the top of its spec."""
    spec = {"title": name, "files": files, **keys, "questions": [{"id": "q", "tests": tests or [program("t")]}]}
    return course.write({"spec.yaml": json.dumps(spec), **(own or {})}, f"assignments/{name}")
