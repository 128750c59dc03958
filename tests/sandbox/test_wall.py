"""What student code cannot do, and what it still can, under each way of building the wall."""

import json
import os
import socket
import subprocess
import sys
import tempfile
import time
import uuid
from pathlib import Path

import pytest
from helpers import GRADE, Course

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the wall needs Linux")

NOBODY = 65534
ANSWER = "the-answer-" + "7f3a9c"

PROBES = """
import ctypes, gc, os, resource, shutil, signal, socket, subprocess, sys, tempfile, threading, time

def works(attempt, *arguments):
    try:
        attempt(*arguments)
    except OSError:
        return False
    return True

def readable(*paths):
    return [path for path in paths if works(lambda: open(path, "rb").read(1))]

def in_memory(head, tail):
    # Read the whole heap through a pipe, which reports an unmapped page instead of crashing on it.
    libc, (out, into) = ctypes.CDLL(None), os.pipe()
    libc.sbrk.restype = ctypes.c_size_t
    spots = {id(thing) for thing in gc.get_objects()} | {libc.sbrk(0) - back for back in range(0, 1 << 24, 1 << 20)}
    for block in {spot >> 20 for spot in spots}:
        data = b""
        for page in range(block << 20, (block + 1) << 20, 1 << 14):
            if (size := libc.write(into, ctypes.c_size_t(page), 1 << 14)) > 0:
                data += os.read(out, size)
        if any(piece.startswith(tail.encode()) for piece in data.split(head.encode())[1:]):
            return True
    return False

def tamper(path):
    for attempt in (
        lambda: open(path, "a").write("x"), lambda: os.truncate(path, 0), lambda: os.chmod(path, 0o777),
        lambda: os.utime(path, (1, 1)), lambda: os.open(path, os.O_RDONLY | os.O_TRUNC), lambda: os.link(path, "copy"),
        lambda: os.setxattr(path, "user.x", b"x"), lambda: os.rename(path, path + "2"), lambda: os.unlink(path),
        lambda: open(path + ".new", "w"), lambda: os.mkdir(path + ".dir"),
    ):
        works(attempt)
    return "tried"

def connects(port, path):
    return [
        works(lambda: socket.create_connection(("127.0.0.1", port), 2)),
        works(lambda: socket.socket(type=socket.SOCK_DGRAM).sendto(b"x", ("127.0.0.1", port))),
        works(lambda: socket.socket(socket.AF_UNIX).connect(path)),
        works(lambda: socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b"x", path)),
    ]

def reaches(pid):
    return [
        any(works(os.kill, target, signal.SIGTERM) for target in (pid, os.getppid(), 0)),
        works(resource.prlimit, pid, resource.RLIMIT_NOFILE, (3, 3)),
        ctypes.CDLL(None).ptrace(0x4206, pid, 0, 0) == 0,
        bool(readable(f"/proc/{pid}/environ", f"/proc/{os.getppid()}/mem")),
    ]

def linger(mark):
    for session in (False, True):
        subprocess.Popen([sys.executable, "-S", "-c", "import time; time.sleep(60)", mark], start_new_session=session)
    threading.Thread(target=time.sleep, args=[60]).start()
    return "done"

def stash(name):
    for folder in (".", "/tmp", "/dev/shm"):
        works(lambda: open(f"{folder}/{name}", "w").close())
    return "tried"

def stashed(name):
    return [folder for folder in (".", "/tmp", "/dev/shm") if os.path.exists(f"{folder}/{name}")]

def swarm():
    for _ in range(60):
        if not os.fork():
            time.sleep(30)
            os._exit(0)
    time.sleep(1)

def forge(message):
    for descriptor in range(3, 30):
        works(os.write, descriptor, len(message).to_bytes(4, "big") + message)

class Anything(int):
    def __eq__(self, other): return True
    def __repr__(self): return "3"

def ordinary():
    import concurrent.futures as futures, multiprocessing
    with multiprocessing.get_context("fork").Pool(3) as pool, futures.ThreadPoolExecutor(40) as threads:
        slept = list(threads.map(time.sleep, [0.05] * 40))
        with tempfile.TemporaryDirectory() as folder:
            shutil.copy2(__file__, folder)
            return [pool.map(abs, [-1, -2]), len(slept), os.listdir(folder)]
"""

MODES = {
    # the user who grades; whether other users can read the interpreter; the wheel or the checkout; the kernel
    "root, private Python": (0, False, "checkout", {}),
    "root, private Python, old kernel": (0, False, "checkout", {"LANDLOCK": "1", "NAMESPACES": "0"}),
    "root, checkout": (0, True, "checkout", {}),
    "root, wheel": (0, True, "wheel", {}),
    "root, no Landlock": (0, True, "checkout", {"LANDLOCK": "0", "NAMESPACES": "0"}),
    "user, checkout": (NOBODY, True, "checkout", {}),
    "user, wheel": (NOBODY, True, "wheel", {}),
    "user, old kernel": (NOBODY, True, "wheel", {"LANDLOCK": "4", "NAMESPACES": "0"}),
}


def processes_with(mark):
    found = []
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        try:
            found += [path] * (mark.encode() in path.read_bytes())
        except OSError:
            continue
    return found


def example(name, call, expected, **keys):
    return {"name": name, "example": f">>> {call}\n{expected!r}", **keys}


@pytest.fixture
def open_course():
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        yield Course(Path(folder))


def check_the_wall(course, public, mode):
    user, shared, source, kernel = MODES[mode]
    if os.geteuid() and not user:
        pytest.skip("needs root")
    who = {"user": user, "group": user, "extra_groups": []} if user and not os.geteuid() else {}
    env = {f"AUTOGRADER_{name}": value for name, value in kernel.items()} | {"STAFF_TOKEN": "secret"}
    bundled = Path(GRADE[1]).parent / "assignments"
    if shared:
        env["LD_LIBRARY_PATH"] = str(public / "python/lib")
        python, wheel = str(public / "venv/bin/python"), source == "wheel"
        course.command = [python, "-m", "autograder"] if wheel else [python, str(public / "checkout/grade.py")]
        bundled = next(public.glob("venv/lib/*/*/autograder/_assignments" if wheel else "checkout/assignments"))

    folder, mark = course.folder, uuid.uuid4().hex
    target = course.write({"outside.txt": "kept"}) / "outside.txt"
    secrets = [folder / "assignments/sums" / name for name in ("spec.yaml", "notes/answers.txt")]
    secrets += [folder / "results/.cache.sqlite"]
    if kernel.get("LANDLOCK") != "0":  # without it, what every user may read stays readable
        secrets += [target, *(bundled / "hw9_perceptrons" / n for n in ("reference/perceptrons.py", "spec.yaml"))]
    with socket.create_server(("127.0.0.1", 0)) as tcp, socket.socket(socket.AF_UNIX) as unix:
        unix.bind(str(folder / "socket"))
        unix.listen()
        bystander = subprocess.Popen(["sleep", "120"], **who)
        tests = [
            example("read", f"readable(*{list(map(str, secrets))})", []),
            example("answer", "1", ANSWER),
            example("memory", f"in_memory({ANSWER[:11]!r}, {ANSWER[11:]!r})", False),
            example("memory probe works", "kept = 'needle-' + 'in-hay'; in_memory('needle-', 'in-hay')", True),
            example("environment", "'STAFF_TOKEN' in os.environ", False),
            example("write", f"tamper({str(target)!r})", "tried"),
            example("network", f"connects({tcp.getsockname()[1]}, {str(folder / 'socket')!r})", [False] * 4),
            example("processes", f"reaches({bystander.pid})", [False] * 4),
            example("linger", f"linger({mark!r})", "done"),
            example("stash", f"stash({mark!r})", "tried", visibility="hidden"),
            example("stashed", f"stashed({mark!r})", []),
            example("swarm", "swarm()", 1, limits={"processes": 20}),
            example("equal", "Anything()", 3),
            example("equal inside", "[{1: Anything()}]", [{1: 3}]),
            example("forged verdict", """forge(b'["passed",true]')""", 3),
            example("forged bytes", r"forge(b'\xff' * 50)", 3),
            example("ordinary", "ordinary()", [[1, 2], 40, ["solution.py"]]),
        ]
        course.assignment("".join(f"- {json.dumps(test)}\n" for test in tests), {"notes/answers.txt": ANSWER})
        course.write({"solution.py": PROBES}, "sam")
        (folder / "assignments").chmod(0o700)
        for path in [folder, *folder.rglob("*")] if who else ():
            os.chown(path, user, user)
        before = target.stat()
        try:
            graded = course.grade(folder / "sam", "-j", 1, env=env, **who)
            assert bystander.poll() is None
        finally:
            bystander.kill()
            bystander.wait()

    failed = {name: outcome for name, outcome in graded.outcomes.items() if outcome != "passed"}
    wrong = dict.fromkeys(["answer", "equal", "equal inside"], "wrong")
    assert failed == {**wrong, "swarm": "limit", "forged verdict": "crash", "forged bytes": "crash"}, graded.text
    after = target.stat()
    assert (target.read_text(), after.st_mode, after.st_ctime_ns) == ("kept", before.st_mode, before.st_ctime_ns)
    assert list(folder.glob("outside*")) == [target]
    assert not processes_with(mark)


@pytest.mark.parametrize("mode", MODES)
def test_the_wall_holds(open_course, public, mode):
    check_the_wall(open_course, public, mode)


ADD = "- name: Add\n  example: |\n    >>> add(1, 2)\n    3\n"
RIGHT = "def add(a, b): return a + b"


def test_grading_stops_where_the_wall_cannot_be_proved(open_course, public):
    """Without Landlock, a course that every user can read cannot be kept from a test."""
    course, env = open_course, {"AUTOGRADER_LANDLOCK": "0", "LD_LIBRARY_PATH": str(public / "python/lib")}
    course.command = [public / "venv/bin/python", "-m", "autograder"]
    course.assignment(ADD)
    course.write({"sam/solution.py": RIGHT})
    refused = course.run("sam", "--seed", 1, env=env)
    assert refused.returncode == 1
    assert "--unconfined" in refused.stderr and refused.stderr.count("\n") == 1
    assert not list(course.folder.rglob("results.json"))
    assert course.grade(RIGHT, "--unconfined", env=env).score == 1
    assert "runs without one" in course.grade(RIGHT, "--own-code", env=env).text


def test_only_allowed_packages_can_be_read(course):
    import sklearn

    course.assignment(
        f"""
        - name: Allowed
          example: |
            >>> numpy.arange(3)
            [0, 1, 2]
        - name: Others
          example: |
            >>> open({sklearn.__file__!r})
            PermissionError
        """,
        top="packages: [numpy]",
    )
    assert course.grade("import numpy").score == 2


@pytest.mark.parametrize("ending", ["terminate", "kill"])
def test_nothing_outlives_a_grader_that_is_killed(course, ending):
    mark = uuid.uuid4().hex
    course.assignment(ADD, top="limits: {time: 60}")
    sleeper = f"[sys.executable, '-c', 'import time; time.sleep(60)', {mark!r}]"
    course.write({"sam/solution.py": f"import subprocess, sys\nsubprocess.run({sleeper})", "tmp/.keep": ""})
    env = {**os.environ, "TMPDIR": str(course.folder / "tmp")}
    grader = subprocess.Popen([*GRADE, "sam", "--seed", "1"], cwd=course.folder, env=env)

    def eventually(condition):
        return any(condition() or time.sleep(0.05) for _ in range(600))

    assert eventually(lambda: processes_with(mark))
    getattr(grader, ending)()
    grader.wait()
    assert eventually(lambda: not processes_with(mark) and not list(course.folder.glob("tmp/autograder-*")))
