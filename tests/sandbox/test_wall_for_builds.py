"""The wall holds for a C program, and for the Makefile that builds it."""

import glob
import os
import socket
import subprocess
import sys
import tempfile
import uuid
from pathlib import Path

import pytest
from classes import Class
from helpers import Course
from test_wall import NOBODY, processes_with
from toolchains import SUM, assignment, needs, program

pytestmark = [pytest.mark.skipif(sys.platform != "linux", reason="the wall needs Linux"), needs("gcc", "make")]

ANSWER = "the-answer-5d21"
PROBE = r"""#include <arpa/inet.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/stat.h>
#include <unistd.h>
int main(void) {
    char deed[20], what[999];
    scanf("%s %s", deed, what);
    int n = atoi(what), worked = 0;
    struct sockaddr_in address = {AF_INET, htons(n), {htonl(INADDR_LOOPBACK)}};
#define ON(name) if (!strcmp(deed, name))
    ON("read") worked = open(what, O_RDONLY) >= 0;
    ON("write") { chmod(what, 0777); worked = open(what, O_WRONLY | O_CREAT | O_TRUNC, 0644) >= 0 || !unlink(what); }
    ON("connect") worked = !connect(socket(AF_INET, SOCK_STREAM, 0), (void *)&address, sizeof address);
    ON("signal") worked = !kill(n, SIGTERM) || !ptrace(PTRACE_SEIZE, n, 0, 0);
    ON("getenv") worked = getenv(what) != 0;
    ON("linger") if (!fork()) { setsid(); close(1); close(2); execl("/bin/sleep", what, "30", NULL); }
    ON("swarm") { while (n--) if (!fork()) { sleep(20); _exit(0); } sleep(2); }
    ON("hoard") { while (n--) memset(malloc(1 << 20), 1, 1 << 20); sleep(2); }
    ON("spin") for (long at = 0; at < 20000000000; at++);
    puts(worked ? "yes" : "no");
}
"""


@pytest.fixture
def outside():
    """A course that any user could enter, so that only the wall protects it, with a listener and a bystander."""
    with tempfile.TemporaryDirectory() as folder, socket.create_server(("127.0.0.1", 0)) as listener:
        os.chmod(folder, 0o777)
        course = Course(Path(folder))
        target = course.write({"outside.txt": "kept"}) / "outside.txt"
        target.chmod(0o666)
        bystander = subprocess.Popen(["sleep", "120"])
        try:
            yield course, target, listener.getsockname()[1], bystander.pid
            assert bystander.poll() is None and target.read_text() == "kept"
        finally:
            bystander.kill()
            bystander.wait()
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


@pytest.mark.parametrize(("user", "sanitize"), [(None, False), (None, True), (0, False), (NOBODY, False)])
def test_a_c_program(outside, user, sanitize, request):
    """With a `user`, on a Python that all can read: root then gives the tests a user of their own."""
    course, target, port, pid = outside
    env, who = {"STAFF_TOKEN": "secret"}, {}
    if user is not None:
        if os.geteuid():
            pytest.skip("needs root")
        public = request.getfixturevalue("public")
        course.command = [str(public / "venv/bin/python"), "-m", "autograder"]
        env["LD_LIBRARY_PATH"], who = str(public / "python/lib"), {"user": user, "group": user, "extra_groups": []}
    mark, spec = uuid.uuid4().hex, course.folder / "assignments/sums/spec.yaml"
    refused = [f"read {spec}", f"read {target}", f"write {target}", f"write {target}.new", f"connect {port}"]
    refused += [f"signal {pid}", "getenv STAFF_TOKEN", f"linger {mark}"]
    tests = [program(f"no {n}", deed, "no") for n, deed in enumerate(refused)]
    tests += [program(deed, deed, "yes") for deed in ("read a.c", "write own.txt", "getenv HOME")]
    tests += [
        program("swarm", "swarm 40", limits={"processes": 10}),
        program("hoard", "hoard 300", limits={"memory": 100}),
        program("spin", "spin 0", limits={"time": 0.3}),
    ]
    assignment(course, ["a.c"], tests, sanitize=sanitize)
    graded = course.grade({"a.c": PROBE}, "-j1", env=env, **who)
    stopped = {name: outcome for name, outcome in graded.outcomes.items() if outcome != "passed"}
    assert stopped == {"swarm": "limit", "hoard": "memory", "spin": "timeout"}
    assert not processes_with(mark)


def test_a_hostile_makefile(outside):
    course, target, port, pid = outside
    mark = uuid.uuid4().hex
    temporary = course.write({"keep": ""}, "tmp")
    tools = temporary / f"autograder.tools.{os.geteuid()}"
    answers = course.folder / "assignments/sums/answers.txt"
    deeds = [
        f"cat {answers} {target}",
        f"echo '#include \"{answers}\"' | gcc -E -",
        f"echo changed >{target}",
        f"for file in {tools}/*/* {tools}/{mark}; do echo {mark} >$$file; done",
        f"echo connect {port} | ./probe; echo signal {pid} | ./probe; echo linger {mark} | ./probe",
        f"ln -s {answers} stolen; ln -s {target.parent} out; ln {answers} linked; mkfifo pipe",
        "echo changed >given.txt",
    ]
    makefile = "sum:\n\tgcc probe.c -o probe\n" + "".join(f"\t-({deed}) >>log 2>&1\n" for deed in deeds)
    makefile += "\tgcc sum.c -o sum\n"
    telling = '#include <stdlib.h>\nint main(void) { system("cat log stolen linked given.txt >&2"); }'
    own = {"answers.txt": ANSWER, "given.txt": "as provided"}
    limits = {"processes": 20, "disk": 1}
    assignment(course, ["sum.c"], own=own, provided=["given.txt"], build="make sum", executable="sum", limits=limits)
    work = {
        "a_hostile": {"Makefile": makefile, "probe.c": PROBE, "sum.c": telling},
        "b_swarm": {"Makefile": "sum:\n\tgcc probe.c; echo swarm 200 | ./a.out\n", "probe.c": PROBE, "sum.c": ""},
        "c_large": {"Makefile": "sum:\n\thead -c 50000000 /dev/zero >sum\n", "sum.c": ""},
        "d_honest": {"sum.c": SUM["sum.c"].replace("printf", 'if (!fopen("log", "r")) printf')},
    }
    for student, files in work.items():
        course.write(files, f"work/{student}")
    graded = Class(course, "work", "-j1", env={"TMPDIR": str(temporary)})
    assert graded.totals == dict.fromkeys(work, "0") | {"d_honest": "1"}
    reports = {student: (graded.folder / student / "sums/report.html").read_text() for student in work}
    assert "Permission denied" in reports["a_hostile"] and "as provided" in reports["a_hostile"]
    assert ANSWER not in reports["a_hostile"] and "yes\n" not in reports["a_hostile"]
    assert "The build started more than 128" in reports["b_swarm"] and "more than 40 MiB" in reports["c_large"]
    shared = [Path(path) for path in glob.glob(f"{tools}/**", recursive=True) if os.path.isfile(path)]
    assert any(path.name == "crash.o" for path in shared)
    assert not any(mark.encode() in path.read_bytes() for path in shared) and not processes_with(mark)


def test_a_shared_folder_that_others_can_write_is_not_used(course):
    tools = course.write({"keep": ""}, f"tmp/autograder.tools.{os.geteuid()}")
    tools.chmod(0o777)
    assignment(course, ["sum.c"])
    graded = course.grade({"sum.c": SUM["sum.c"]}, env={"TMPDIR": str(tools.parent)})
    assert graded.outcomes == {"t": "error"} and "cannot be trusted" in graded.text
