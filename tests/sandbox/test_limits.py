"""Limits hold however they are approached, and one student's use costs nobody else. Every loop here is bounded."""

import json
import os
import shutil
import subprocess
import sys
import uuid

import pytest
from helpers import GRADE
from test_wall import ADD, RIGHT, processes_with

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the wall needs Linux")

DODGES = {
    "children that nobody waits for": (
        "timeout",
        """
        signal.signal(signal.SIGCHLD, signal.SIG_IGN)
        for _ in range(12):
            out, into = os.pipe()
            if not os.fork():
                while time.process_time() < 0.25: pass
                os._exit(0)
            os.close(into); os.read(out, 1)
        """,
    ),
    "shared memory that is not resident": (
        "memory",
        """
        held = mmap.mmap(-1, 200 * M)
        for at in range(200):
            held[at * M : (at + 1) * M] = b"x" * M
            held.madvise(mmap.MADV_DONTNEED, at * M, M)
        """,
    ),
    "deleted files that are open": (
        "limit",
        """
        held = [tempfile.TemporaryFile(buffering=0) for _ in range(20)]
        for file in held: file.write(bytes(M))
        """,
    ),
    "deleted files that are mapped": (
        "limit",
        """
        libc = ctypes.CDLL(None)
        for _ in range(20):
            with tempfile.TemporaryFile(buffering=0) as file:
                file.write(bytes(M))
                libc.mmap(None, ctypes.c_size_t(M), 1, 1, file.fileno(), ctypes.c_long(0))
        """,
    ),
    "a folder too deep to name": (
        "limit",
        """
        for _ in range(25):
            os.mkdir("d" * 200); os.chdir("d" * 200)
        for at in range(20): open(str(at), "wb").write(bytes(M))
        """,
    ),
    "an honest pool": (
        "passed",
        """
        with multiprocessing.get_context("fork").Pool(2, maxtasksperchild=1) as pool:
            pool.map(spin, range(6), 1)
        multiprocessing.Array("d", 1000)
        """,
    ),
}
TOP = """
        import ctypes, mmap, multiprocessing, os, signal, tempfile, time
        M = 1 << 20
        def spin(_):
            while time.process_time() < 0.08: pass
        def add(a, b): return a + b
"""


@pytest.mark.parametrize("way", DODGES)
def test_a_limit_holds(course, way):
    outcome, source = DODGES[way]
    course.assignment(ADD, top="limits: {time: 1, memory: 100, disk: 8}")
    assert course.grade(f"{TOP}{source}time.sleep(0.6)").outcomes == {"Add": outcome}


@pytest.mark.parametrize("handling", ["raise", "return 0"])
def test_a_full_disk_is_our_error_and_is_not_stored(course, handling):
    if os.geteuid() or not shutil.which("unshare") or subprocess.run(["unshare", "-m", "true"]).returncode:
        pytest.skip("needs root, for a small disk of its own")
    course.assignment(ADD)
    (course.folder / "small").mkdir()
    source = f"""
        def add(a, b):
            try:
                with open("scratch", "wb") as file: file.write(bytes(8 << 20))
            except OSError:
                {handling}
            return a + b
    """
    course.command = ["unshare", "-m", "sh", "-c", 'mount -t tmpfs -o size=4m x small && exec "$@"', "-", *GRADE]
    graded = course.grade(source, env={"TMPDIR": str(course.folder / "small")})
    assert graded.score is None and "temporary disk is full" in graded.text
    course.command = GRADE
    assert course.grade(source).score == 1


def test_a_kernel_that_cannot_adopt_orphans_leaves_none_behind(course):
    mark = uuid.uuid4().hex
    course.assignment(ADD + ADD.replace("Add", "Again"))
    sleeper = f"[sys.executable, '-S', '-c', 'import time; time.sleep(30)', {mark!r}]"
    graded = course.grade(
        f"import subprocess, sys\nsubprocess.Popen({sleeper})\n{RIGHT}", env={"AUTOGRADER_ADOPTION": "0"}
    )
    assert graded.score == 2 and not processes_with(mark)


@pytest.mark.parametrize(
    ("answer", "outcome"),
    [
        ("numpy.zeros((200_000,) + (1,) * 30, bool)", "crash"),
        ("numpy.zeros((2,) * 22, bool)", "wrong"),
        ("'x' * 50_000_000", "limit"),
        ("[[]] * 4_000_000", "limit"),
    ],
)
def test_what_an_answer_costs_the_judge_is_bounded(course, answer, outcome):
    test = {"name": "t", "cases": {"code": "f(n)", "inputs": [{"n": n} for n in range(6 if outcome == "limit" else 1)]}}
    course.assignment(f"- {json.dumps(test)}", {"reference/solution.py": "f = int"}, "packages: [numpy]")
    graded = course.grade(f"import numpy\ndef f(n): return {answer}")
    assert graded.outcomes == {"t": outcome} and len(graded.text) < 20_000


def test_a_syntax_error_above_a_million_empty_lines_is_explained(course):
    course.assignment(ADD)
    assert "SyntaxError" in course.grade("def add(a, b:" + "\n" * 10**6 + "x").text
