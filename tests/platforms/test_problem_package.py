"""Problem packages, taken over as assignments."""

import pytest

from autograder.errors import UsageError
from autograder.formats.files import write_folder
from autograder.platforms import problem_package
from autograder.platforms.importing.draft import spec_text

HALF = "print('Half', int(input()) / 2)\n"
PACKAGE = {
    "problem.yaml": "name: Halves\nvalidator_flags: float_tolerance 1e-2\nlimits: {memory: 256, compilation_time: 30}",
    ".timelimit": "1.5\n",
    "data/sample/1.in": "3\n",
    "data/sample/1.ans": "HALF 1.501\n",
    "data/secret/a/1.in": "7\n",
    "data/secret/a/1.ans": "half\n3.5\n",
    "data/secret/b/testdata.yaml": "output_validator_flags: case_sensitive",
    "data/secret/b/deep/2.in": "4\n",
    "data/secret/b/deep/2.ans": "Half 2\n",
    "submissions/accepted/half.py": HALF,
    "submissions/accepted/shift/main.py3": "print('Half', '%.3f' % (int(input()) * 0.5))",
    "submissions/accepted/old.py": "print 'Half', input() / 2.0",
    "submissions/accepted/half.rs": "fn main() {}",
    "submissions/wrong_answer/half.py": HALF.replace("/", "//"),
    "submissions/wrong_answer/lower.py": HALF.lower(),
}


def imported(course, changes):
    draft = problem_package.read(course.write(PACKAGE | changes, "package"))
    write_folder(course.folder / "assignments/sums", draft.files | {"spec.yaml": spec_text(draft.spec).encode()})
    return draft


def test_a_package_becomes_an_assignment_that_checks(course):
    draft = imported(course, {})
    assert problem_package.is_package(course.folder / "package") and not problem_package.is_package(course.folder)
    assert draft.spec["limits"] == {"time": 1.5, "memory": 256, "prepare": 30}
    assert sorted(name for name in draft.files if not name.startswith("data/")) == [
        "mistakes/wrong_answer-half.py/half.py",
        "mistakes/wrong_answer-lower.py/lower.py",
        "reference/half.py",
        "solutions/shift/main.py",
    ]
    assert "other languages: accepted/half.rs, accepted/old.py" in draft.notes[0]
    checked = course.run("check", "sums")
    assert checked.returncode == 0, checked.stdout + checked.stderr
    graded = course.grade({"any name.py": HALF.lower()})
    assert "Score: 2/3" in graded.text and "secret-b/deep/2" in graded.text
    assert "secret" not in graded.read("report.html")


def test_a_case_keeps_its_own_arguments_files_and_flags(course):
    source = "import sys\nprint(sys.argv[1:], open('x.in').read(), open('given.txt').read())"
    changes = {
        "submissions/accepted/half.py": source,
        "problem.yaml": "problem_format_version: 2025-09\nname: {sv: Halv, en: Half}\nlimits: {time_limit: 2}",
        "data/sample/1.yaml": "args: [007, a b]\noutput_validator_args: [space_change_sensitive]",
        "data/sample/1.files/x.in": "seen",
        "data/sample/1.ans": "['007', 'a b'] seen given\n",
        "include/default/given.txt": "given",
    }
    draft = imported(course, changes)
    assert draft.spec["title"] == "Half" and draft.spec["limits"] == {"time": 2, "memory": 2048}
    assert course.grade({"a.py": source}).outcomes["sample/1"] == "passed"
    assert course.grade({"a.py": source + "\nprint()"}, student="kim").outcomes["sample/1"] == "wrong"


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"problem.yaml": "validation: custom"}, "needs its own checker"),
        ({"problem.yaml": "problem_format_version: 2025-09", "output_validator/v.py": ""}, "needs its own checker"),
        ({"problem.yaml": "type: [pass-fail, interactive]"}, "interactive"),
        ({"problem.yaml": "validator_flags: float_tolerance"}, "must be a number"),
        ({"problem.yaml": "validator_flags: exact"}, "no flag 'exact'"),
        ({"problem.yaml": "limits: {memory: lots}"}, "must be a number"),
        ({"problem.yaml": "- a"}, "keys and values"),
        ({"data/secret/lone.in": ""}, "has no lone.ans"),
        ({"include/cpp/main.cpp": ""}, "include/cpp"),
    ],
)
def test_what_cannot_be_taken_over_is_refused(course, changes, words):
    with pytest.raises(UsageError, match=words):
        imported(course, changes)


def test_a_link_is_followed_only_within_the_package(course):
    secret = course.write(PACKAGE | {"../elsewhere.txt": "private"}, "package") / "data/secret"
    (secret / "again").symlink_to("../sample")
    assert imported(course, {}).files["data/secret-again/1.in"] == b"3\n"
    for target in (course.folder / "elsewhere.txt", "nowhere", "link.in", ".."):
        (secret / "link.in").symlink_to(target)
        with pytest.raises(UsageError, match="is a link"):
            imported(course, {})
        (secret / "link.in").unlink()
