"""Every hook, from `plugin.py` and from an installed package. The plugin is the one in docs/plugins.md."""

import re
import subprocess
import sys

from helpers import ROOT

import autograder
from autograder.assignment.hooks import Hooks

PAGE = (ROOT / "docs/plugins.md").read_text(encoding="utf-8")
PLUGIN, SPEC, PROJECT = (
    "\n".join(re.findall(rf"(?s)```{kind}\n(.*?)```", PAGE)) for kind in ("python", "yaml", "toml")
)
RIGHT = "from math import isqrt as root\nlearn = lambda rows: lambda x: 2 * x[0]\nmy_sort = sorted\n"
SIMPLE = "- {name: t, program: hi}"


def grades_with_every_hook(course, assignment, **options):
    other_root = course.grade(RIGHT + "root = lambda n: -round(n**0.5)", assignment=assignment, **options)
    assert other_root.score == 3, other_root.text
    wrong = course.grade("root = my_sort = lambda x: x\nlearn = lambda rows: sum", assignment=assignment, **options)
    assert wrong.read("summary.txt") == "Roots: wrong\nLine: wrong\nOrder: wrong\n"
    assert "it needs to be at most 0.01" in wrong.text and "The list is not sorted." in wrong.text


def test_a_plugin_in_the_assignments_folder(course):
    course.write({"plugin.py": PLUGIN, "spec.yaml": SPEC, "reference/solution.py": RIGHT}, "assignments/all")
    grades_with_every_hook(course, "all")
    assert '"sorts"' in course.run("schema", "all").stdout and '"sorts"' not in course.run("schema").stdout
    course.assignment("- {name: t, sorts: my_sort}")  # another assignment does not get it
    assert "unknown key 'sorts'" in course.run("check", "sums").stderr


def pip_install(course, name, files):
    """Into a folder of this test's own. Returns the environment in which the grader finds it."""
    source = course.write({"pyproject.toml": re.sub("course[-_]tools", name, PROJECT), **files}, f"source/{name}")
    pip = [sys.executable, "-m", "pip", "install", "--no-index", "--no-build-isolation"]
    subprocess.run([*pip, "--target", course.folder / "site", source], check=True, capture_output=True)
    return {"PYTHONPATH": str(course.folder / "site")}


def test_installed_packages_sound_and_broken(course):
    inside = {"__init__.py": PLUGIN, "assignments/all/spec.yaml": SPEC, "assignments/all/reference/solution.py": RIGHT}
    env = pip_install(course, "course_tools", {f"course_tools/{name}": text for name, text in inside.items()})
    pip_install(course, "faulty", {"faulty/__init__.py": "import not_installed"})
    listed = course.run("list", env=env)
    assert re.search(r"(?m)^all +3 +course.tools +Everything", listed.stdout) and "hw9_perceptrons" in listed.stdout
    assert "The plugin faulty is broken: ModuleNotFoundError" in listed.stderr
    grades_with_every_hook(course, "all", env=env)
    assert course.run("check", "all", env=env).returncode == 0

    done = course.run("export", "handout", "all", "-o", "out.zip", env=env)
    assert "which has 1 test" in done.stdout and "Order (it needs the course's own code)" in done.stdout, done.stderr

    course.assignment("- {name: t, from_faulty: x}")
    graded = course.grade("pass", env=env)
    assert graded.status == 1 and not graded.score and "faulty is broken" in graded.text


def test_two_plugins_keep_their_own_helpers(course):
    plugin = "from autograder import hookimpl\nfrom .helper import WORD\n@hookimpl\n"
    plugin += "def autograder_reporters():\n    return {'word.txt': lambda report: WORD}"
    for name in ("one", "two"):
        course.assignment(SIMPLE, {"plugin.py": plugin, "helper.py": f"WORD = '{name}'"}, name=name)
    course.write({"one/solution.py": "", "two/solution.py": ""}, "sam")
    course.run("sam", "--seed", 1)
    assert [(course.folder / f"results/sam/{name}/word.txt").read_text() for name in ("one", "two")] == ["one", "two"]


def test_a_faulty_hook_is_named(course):
    faults = {
        "@hookimpl\ndef autograder_metric(): pass": "Did you mean 'autograder_metrics'?",
        "def autograder_metrics(): pass": "autograder_metrics needs the decorator @hookimpl",
        "@hookimpl\ndef autograder_metrics(): return {'m': max}": '{"name": Metric(title, function)}',
        "@hookimpl\ndef autograder_generators(): return [max]": '{"name": function}',
        "@hookimpl\ndef autograder_checks(): return [Check]": "each with a `key`",
        "@hookimpl\ndef autograder_datasets(rng): pass": "rng",
        "@hookimpl\ndef autograder_reporters(): return {'../x': str}": "without a folder",
        "raise SystemExit": "SystemExit",
        "def (": "SyntaxError",
    }
    for at, source in enumerate(faults):
        course.assignment(SIMPLE, {"plugin.py": f"from autograder import *\n{source}"}, name=f"a{at}")
    messages = course.run("list").stdout.split("\nThe plugin ")[1:]
    for at, (message, words) in enumerate(zip(messages, faults.values(), strict=True)):
        assert f"a{at}/plugin.py is broken" in message and words in message


def test_every_public_name_and_hook_is_documented():
    names = [name for name in autograder.__all__ if getattr(autograder, name)]
    names += [name for name in vars(Hooks) if name.startswith("autograder_")]
    assert [name for name in names if not re.search(rf"\b{name}\b", PAGE)] == []
