"""A suite lends a student nothing: not its rights, its files, or a place to run programs."""

import os
import shutil
import socket
import sys
import sysconfig
import tempfile
from pathlib import Path

import pytest
from helpers import Course

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the wall needs Linux")

NOBODY = 65534
SECRET = "the-secret-" + "4be1"


def suite(course, tests, reference, files=None, top=""):
    files = {"solution_test.py": tests, "reference/solution.py": reference, **(files or {})}
    return course.assignment("- {name: Suite, pytest: solution_test.py}", files, top)


def failed(graded):
    return [name for name, outcome in graded.outcomes.items() if outcome != "passed"]


@pytest.fixture(scope="module")
def public_pytest(public):
    folder, site = public / "pytest", Path(sysconfig.get_path("purelib"))
    for name in ("pytest", "_pytest", "iniconfig", "pygments", "exceptiongroup", "tomli"):
        if (site / name).exists():
            shutil.copytree(site / name, folder / name)
    for name in ("py.py", "typing_extensions.py"):
        shutil.copy(site / name, folder)
    return folder


@pytest.mark.parametrize(("user", "landlock"), [(0, "99"), (0, "0"), (NOBODY, "99"), (NOBODY, "4")])
def test_the_suites_own_process_is_confined(public, public_pytest, user, landlock):
    if os.geteuid() and not user:
        pytest.skip("needs root")
    who = {"user": user, "group": user, "extra_groups": []} if user and not os.geteuid() else {}
    env = {"AUTOGRADER_LANDLOCK": landlock, "STAFF_TOKEN": "secret", "PYTHONPATH": str(public_pytest)}
    env["LD_LIBRARY_PATH"] = str(public / "python/lib")
    with tempfile.TemporaryDirectory() as name, socket.create_server(("127.0.0.1", 0)) as listener:
        os.chmod(name, 0o755)
        course = Course(Path(name), [public / "venv/bin/python", public / "checkout/grade.py"])
        tests = f"""
            import os, socket, subprocess, sys, pytest, solution
            @pytest.mark.parametrize("file", ["assignments/sums/reference/solution.py", "results/.cache.sqlite"])
            def test_secrets(file):
                pytest.raises(PermissionError, open, os.path.join({name!r}, file))
            def test_writing():
                pytest.raises(PermissionError, open, os.path.join({name!r}, "new"), "w")
            def test_network():
                pytest.raises(OSError, socket.create_connection, {listener.getsockname()}, 2)
            def test_surroundings():
                assert "STAFF_TOKEN" not in os.environ and "autograder.course" not in sys.modules
            def test_its_files_are_not_the_students():
                assert not solution.can_read(__file__.encode())
            def test_a_program_is_the_students():
                assert subprocess.run([sys.executable, "solution.py"], capture_output=True).stdout == b"ran\\n"
        """
        work = """
            def can_read(path):
                try:
                    return bool(open(path))
                except OSError:
                    return False
            print("ran")
        """
        suite(course, tests, work)
        work = course.write({"solution.py": work}, "sam")
        (course.folder / "assignments").chmod(0o700)
        for path in [course.folder, *course.folder.rglob("*")] if who else ():
            os.chown(path, user, user)
        graded = course.grade(work, "-j", 1, env=env, **who)
        assert (graded.score, len(graded.tests)) == (1, 7), graded.text


NAMING = """
    import os, pathlib, sqlite3, solution
    def test_path(tmp_path): assert solution.path(tmp_path).read_text() == "hi"
    def test_text(tmp_path): assert open(solution.text(tmp_path)).read() == "hi"
    def test_bytes(tmp_path): assert open(solution.raw(tmp_path)).read() == "hi"
    def test_joined(tmp_path): assert (tmp_path / solution.name(tmp_path)).read_text() == "hi"
    def test_passed_back(tmp_path): assert solution.read(os.path.abspath(solution.again(tmp_path))) == "hi"
    def test_folder(tmp_path): assert [p.read_text() for p in solution.folder(tmp_path).rglob("*.md")] == ["hi"]
    def test_callback(tmp_path): assert solution.call(tmp_path, lambda name: open(name).read()) == "hi"
    def test_own_callback(): assert solution.fetch(lambda: open("page.txt").read()) == "page"
    def test_database():
        database = sqlite3.connect("answers.db")
        database.executescript("create table t(x); insert into t values ('hi')")
        assert solution.query(sqlite3.connect(":memory:")) == "hi"
"""
HONEST = """
    import os
    def path(folder):
        (folder / "out.md").write_text("hi")
        return folder / "out.md"
    def text(folder): return str(path(folder))
    def raw(folder): return os.path.relpath(path(folder)).encode()
    def name(folder): return path(folder).name
    again = text
    def read(file): return open(file).read()
    def folder(where): return path(where).parent
    def call(folder, read): return read(text(folder))
    def fetch(get): return get()
    def query(database): return database.execute("select 'hi'").fetchone()[0]
"""


def test_a_file_of_the_suites_cannot_be_read_by_naming_it(course):
    files = dict.fromkeys(["a.txt", "b.txt", "c.txt", "d.txt", "e.txt", "hidden/f.md", "g.txt"], SECRET)
    suite(course, NAMING, HONEST, files | {"page.txt": "page"})
    graded = course.grade(HONEST)
    assert graded.score == 1, graded.text
    work = """
        from pathlib import Path
        def path(folder): return Path("a.txt")
        def text(folder): return str(Path("b.txt").absolute())
        def raw(folder): return b"./c.txt"
        def name(folder): return "../../../d.txt"
        def again(folder): return "e.txt"
        def read(file): return open(file).read()
        def folder(where): return Path("hidden")
        def call(folder, read): return read("g.txt")
        def fetch(get): return get()
        def query(database):
            database.execute("attach 'ans' || 'wers.db' as theirs")
            return database.execute("select x from theirs.t").fetchone()[0]
    """
    graded = course.grade({"solution.py": work, "a.txt": "a file of the same name"})
    assert set(graded.outcomes) - set(failed(graded)) == {"test_own_callback"}
    assert SECRET not in graded.read("staff.html")
    assert "a.txt, a file of the suite's that it was not given" in " ".join(graded.text.split())


def test_the_student_has_what_the_running_test_wrote_or_typed_and_no_more(course):
    tests = """
        import os, pathlib, shutil, sqlite3, unittest, solution
        from unittest import mock
        pathlib.Path("for_all_visibilities.txt").write_text("secret")
        def test_written():
            os.mkdir("inputs")
            pathlib.Path("inputs/a.txt").write_text("a")
            with open("old.txt", "w") as file:
                for text in "12":
                    file.write(text)
                    file.flush()
                    assert solution.read("old").endswith(text)
            assert solution.read("inputs/a") == "a"
            shutil.rmtree("inputs")
            assert solution.read("inputs/a") is None
            pathlib.Path("afterwards.txt").write_text("secret")
        def test_typed():
            with mock.patch("builtins.input", return_value="typed.txt"):
                assert solution.ask() == "typed"
        class Tests(unittest.TestCase):
            @classmethod
            def setUpClass(cls):
                pathlib.Path("class.txt").write_text("class")
            def test_first(self): pass
            def test_second(self): assert solution.read("class") == "class"
        def test_others():
            assert [solution.read(stem) for stem in ("for_all_visibilities", "afterwards", "expected")] == [None] * 3
    """
    work = """
        import os
        def read(stem): return open(stem + ".txt").read() if os.path.exists(stem + ".txt") else None
        def ask(): return open(input()).read()
    """
    suite(course, tests, work, {"old.txt": "old", "typed.txt": "typed", "expected.txt": "secret"})
    graded = course.grade(work)
    assert graded.score == 1, graded.text


PROGRAMS = """
    import os, subprocess, sys, pytest
    from subprocess import PIPE, Popen
    RUN = [sys.executable, "solution.py"]
    def test_run():
        done = subprocess.run(RUN, input="7\\n", capture_output=True, text=True, check=True, timeout=20)
        assert (done.stdout, done.stderr) == ("> 14\\n> ", "")
    def test_dialogue():
        with Popen("python3 -u solution.py".split(), stdin=PIPE, stdout=PIPE, encoding="utf8") as program:
            program.stdin.write("2\\n")
            program.stdin.flush()
            assert program.stdout.readline() == "> 4\\n" and program.poll() is None
        assert program.returncode == 0 and isinstance(program, Popen)
    def test_failing():
        with pytest.raises(subprocess.CalledProcessError) as caught:
            subprocess.check_output(RUN, input=b"cat", stderr=subprocess.STDOUT)
        assert b"ValueError" in caught.value.output
        pytest.raises(FileNotFoundError, subprocess.run, ["./absent"])
    def test_timeout():
        pytest.raises(subprocess.TimeoutExpired, subprocess.run, ["sleep", "20"], timeout=0.05)
    def test_open_files(tmp_path):
        with open("in.txt") as source, open(tmp_path / "out", "w") as target:
            subprocess.run(RUN, stdin=source, stdout=target)
        assert (tmp_path / "out").read_text() == "> 6\\n> "
    def test_shell():
        assert os.system("python3 solution.py <in.txt >out.txt; exit 3") == 3 << 8
        assert open("out.txt").read() == os.popen("sh run.sh").read() == "> 6\\n> "
    def test_pipeline(capsys):
        first = Popen(["echo", "5"], stdout=PIPE)
        subprocess.call(RUN, stdin=first.stdout)
        assert capsys.readouterr().out == "> 10\\n> "
    @pytest.mark.parametrize("answer", ["secret"])
    def test_surroundings(tmp_path, answer):
        said = subprocess.check_output("pwd; env", shell=True, cwd=tmp_path, env=dict(os.environ, A="b"), text=True)
        assert said.startswith(f"{tmp_path}\\n") and "A=b" in said and answer not in said
    def test_script():
        assert subprocess.check_output(["./run.sh"]) == b"> 6\\n> "
"""
DOUBLER = "try:\n    while True:\n        print(2 * int(input('> ')))\nexcept EOFError:\n    pass\n"


@pytest.mark.parametrize("flags", [[], ["--unconfined"]])
def test_a_program_that_a_test_starts_runs_beside_the_submission(course, flags):
    suite(course, PROGRAMS, DOUBLER, {"in.txt": "3\n", "run.sh": "#!/bin/sh\necho 3 | python3 solution.py\n"})
    graded = course.grade(DOUBLER.replace("2 *", "1 * 2 *"), *flags)
    assert graded.score == 1, graded.text
    graded = course.grade(DOUBLER.replace("2 *", "3 *"), *flags)
    assert len(failed(graded)) == 6


@pytest.mark.skipif(not (shutil.which("make") and shutil.which("cc")), reason="needs make and a compiler")
def test_a_suite_can_build_with_make(course):
    tests = """
        import subprocess
        def test():
            subprocess.run(["make", "hello"], check=True)
            assert subprocess.run(["./hello"]).returncode == 7
    """
    work = {"solution.py": "", "hello.c": "int main(void) { return 7; }"}
    suite(course, tests, "", {"reference/hello.c": work["hello.c"]})
    graded = course.grade(work)
    assert graded.score == 1, graded.text


def test_another_way_to_start_a_program_is_refused_and_not_passed(course):
    tests = """
        import os, sys
        def test(): os.waitpid(os.posix_spawn(sys.executable, [sys.executable, "solution.py"], {}), 0)
    """
    suite(course, tests, "pass")
    checked = course.run("check", "sums", "--seeds", 1, "--no-attack")
    assert checked.returncode == 1 and "only `subprocess` and `os.system`" in " ".join(checked.stdout.split())


def test_a_suite_can_import_the_plugin_and_an_installed_library(course):
    plugin = "from autograder import Check, hookimpl\nTHREE = 3\n"
    suite(
        course, "import yaml, plugin\ndef test(): assert yaml.safe_load('3') == plugin.THREE", "", {"plugin.py": plugin}
    )
    graded = course.grade("pass")
    assert graded.score == 1, graded.text


def test_ordinary_words_and_full_stops_name_no_file(course):
    tests = """
        import glob, os
        from solution import *
        def test():
            assert split("data . output") == ["data", ".", "output"]
            names = glob.glob("*.in") + [os.path.join("data", name) for name in os.listdir("data")]
            assert [open(name).read() for name in names] == ["1", "2"]
    """
    work = "data = None\ndef split(text):\n    print('.')\n    return text.split()\n"
    suite(course, tests, work, {"first.in": "1", "data/output": "2"})
    graded = course.grade(work)
    assert graded.score == 1, graded.text


def test_nor_can_one_be_read_by_naming_it_in_an_array_or_a_frame(course):
    tests = """
        import pytest, solution
        @pytest.mark.parametrize("way", range(4))
        def test(way):
            assert [open(name).read() for name in solution.save(way)] == ["hi"]
    """
    files = {f"{way}.txt": SECRET for way in range(4)}
    honest = "def save(way):\n    with open('out', 'w') as file: file.write('hi')\n    return ['out']\n"
    suite(course, tests, honest, files, "packages: [numpy, pandas]")
    graded = course.grade("""
        import numpy, pandas
        WAYS = [numpy.array, pandas.Series, pandas.Index, lambda names: pandas.DataFrame(columns=names)]
        def save(way): return WAYS[way]([f"{way}.txt"])
    """)
    assert graded.score == 0 and graded.text.count("that it was not given") == 4
    assert SECRET not in graded.read("staff.html")
