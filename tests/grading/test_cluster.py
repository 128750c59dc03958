"""`--cluster`, against a real scheduler and two workers on loopback."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest
from classes import HALF, RIGHT, SUMS, Class, hand_in, until
from helpers import ROOT

pytest.importorskip("distributed")

PLUGIN = """
import os
import re
import shutil
from autograder import hookimpl

@hookimpl
def autograder_generators():
    assert "ON_A_WORKER" not in os.environ or __file__.startswith(os.environ["TMPDIR"])
    return {"pairs": pairs}

def pairs(rng):
    assert "ON_A_WORKER" not in os.environ
    return [{"a": rng.randint(1, 99), "b": rng.randint(1, 99)} for _ in range(5)]
"""
MORE = """\
- {name: Drawn, cases: {code: "add(a, b)", generator: pairs}}
- {name: Given, example: ">>> open('common.txt').read()\\n'beside'"}
"""


@pytest.fixture
def cluster(tmp_path_factory):
    """The scheduler's address, its workers, and the folder that is their working and temporary one."""
    folder, processes = tmp_path_factory.mktemp("cluster"), []
    folder.chmod(0o755)

    def start(role, *arguments):
        command = [sys.executable, "-m", f"distributed.cli.dask_{role}", "--host", "127.0.0.1", "--no-dashboard"]
        command += ["--dashboard-address", "127.0.0.1:0", "--scheduler-file", "scheduler.json", *arguments]
        env = {**os.environ, "TMPDIR": str(folder), "ON_A_WORKER": "1"}
        with open(folder / f"{len(processes)}.log", "w") as log:
            processes.append(subprocess.Popen(command, cwd=folder, env=env, stdout=log, stderr=log))

    try:
        start("scheduler", "--port", "0")
        for threads in ("1", "2"):
            start("worker", "--no-nanny", "--nthreads", threads)
        until(lambda: (folder / "0.log").read_text().count("Starting worker compute stream") == 2)
        yield json.loads((folder / "scheduler.json").read_text())["address"], processes, folder
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_scores_are_the_same_though_a_worker_dies(course, cluster):
    address, processes, folder = cluster
    files = {"plugin.py": PLUGIN, "reference/solution.py": RIGHT, "../../common.txt": "beside"}
    course.assignment(SUMS + MORE, files, top="provided: [../../common.txt]")
    work = {f"s{at:02}": f"import time; time.sleep(0.02)  # {at}\n{[RIGHT, HALF][at % 2]}" for at in range(40)}
    hand_in(course, **work, reader=f"open({str(folder / 'scheduler.json')!r})\n{RIGHT}")
    command = [*course.command, "class", "work", "-a", "sums", "--seed", "1", "--cluster", address]
    process = subprocess.Popen(command, cwd=course.folder)
    until(lambda: len(list(course.folder.glob("results/*/sums/results.json"))) >= 2 or process.poll())
    until(lambda: len(list(folder.glob("*/*/autograder-shipment-*"))) == 2)
    processes[1].kill()
    assert not (course.folder / "results/gradebook.csv").exists()
    assert process.wait(timeout=200) == 0
    remote, local = Class(course, "work"), Class(course, "work", output="local")
    assert remote.ran == 0 and remote.totals == local.totals
    assert (remote.totals["s00"], remote.totals["s01"], remote.totals["reader"]) == ("12", "6", "0")
    until(lambda: len(list(folder.glob("*/*/autograder-shipment-*"))) <= 1)  # the killed worker's may be left


def test_a_scheduler_that_cannot_be_reached(course):
    course.assignment(SUMS)
    hand_in(course, sam=RIGHT)
    assert "cannot be reached" in Class(course, "work", "--cluster", "nonsense://127.0.0.1", status=2).text


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl")
def test_tls_as_the_manual_sets_it_up(course, tmp_path_factory):
    """The first worker joins late, the second mid-run, and both are there before a second run."""
    folder, processes = tmp_path_factory.mktemp("tls"), []
    manual = (ROOT / "docs/cluster.md").read_text()
    subprocess.run(re.search("^openssl .*", manual, re.M)[0].split(), cwd=folder, check=True, capture_output=True)
    (folder / "dask.yaml").write_text(re.search("```yaml(.*?)```", manual, re.S)[1].replace("/private", str(folder)))
    env = {"DASK_CONFIG": str(folder / "dask.yaml")}

    def start(*command):
        with open(folder / f"{len(processes)}.log", "w") as log:
            processes.append(subprocess.Popen(command, cwd=course.folder, env=os.environ | env, stdout=log, stderr=log))

    def dask(role, *arguments):
        quiet = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        start(sys.executable, "-m", f"distributed.cli.dask_{role}", *arguments, "--protocol", "tls", *quiet)

    def logged(process, words):
        return re.findall(words, (folder / f"{process}.log").read_text())

    course.assignment(SUMS, {"reference/solution.py": RIGHT, "data/big.bin": os.urandom(1 << 20)})
    hand_in(course, **{f"s{at}": f"import time; time.sleep(0.1)  # {at}\n{RIGHT}" for at in range(50)})
    try:
        dask("scheduler", "--port", "0")
        until(lambda: logged(0, r"tls://\S+"))
        address = logged(0, r"tls://\S+")[0]
        start(*course.command, "class", "work", "-a", "sums", "--seed", "1", "--cluster", address)
        until(lambda: logged(1, "no workers yet"))
        dask("worker", address, "--no-nanny", "--nthreads", "1")
        until(lambda: list(course.folder.glob("results/*/sums/results.json")))
        dask("worker", address, "--no-nanny", "--nthreads", "1")
        assert processes[1].wait(timeout=200) == 0 and logged(1, "50 grades, mean 10 ")
        until(lambda: len(logged(0, "Starting worker compute stream")) == 2)
        assert Class(course, "--only", "s1", "--cluster", address, env=env).ran == 1
        assert not logged(0, "Remove worker")
    finally:
        for process in processes:
            process.kill()
            process.wait()
