"""Submissions as students really hand them in."""

import io
import json
import os
import resource
import stat
import zipfile

import pytest

ADD = "- name: Add\n  example: |\n    >>> add(1, 2)\n    3\n"
RIGHT, WRONG = "def add(a, b):\n    return a + b\n", "def add(a, b):\n    return 0\n"


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


@pytest.fixture(autouse=True)
def sums(course):
    course.assignment(ADD, {"reference/solution.py": RIGHT})


def grade_zip(course, data, **options):
    return course.grade(course.write({"sam.zip": data}) / "sam.zip", **options)


@pytest.mark.parametrize(
    "files",
    [
        {"hw/solution.py": RIGHT, "__MACOSX/hw/._solution.py": "junk", "hw/.DS_Store": "junk"},
        {"a\\b\\solution.py": RIGHT},
        {"Solution.PY": RIGHT},
        {"solution (1).py": RIGHT},
        {"solution-2.py": RIGHT},
        {"solution.py": RIGHT, "solution (1).py": WRONG, "old/solution.py": WRONG},
        {"work.zip": zipped({"inner/solution.py": RIGHT})},
        {"solution.py": RIGHT, "data.zip": b"not a zip"},
        {"solution.py": "\ufeff# é\r\n" + RIGHT.replace("\n", "\r\n")},
        {"solution.py": "# coding: latin-1\n# é\n".encode("latin-1") + RIGHT.encode()},
    ],
)
def test_untidy_zips_score_as_clean_ones(course, files):
    assert (
        grade_zip(course, zipped(files), env={"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}).score == 1
    )


def test_a_copy_that_was_not_graded_is_named(course):
    graded = course.grade({"solution.py": WRONG, "solution (1).py": RIGHT})
    assert "solution.py was graded, and not solution (1).py." in graded.results["output"]


def link():
    entry = zipfile.ZipInfo("solution.py")
    entry.external_attr = (stat.S_IFLNK | 0o777) << 16
    return zipped({entry: "../../assignments/sums/reference/solution.py"})


def bomb():
    packed = io.BytesIO()
    with (
        zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("big", "w") as big,
    ):
        for _ in range(300):
            big.write(bytes(1 << 20))
    return packed.getvalue()


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: zipped({"a/solution.py": RIGHT, "b/solution.py": RIGHT}), "a/solution.py, b/solution.py"),
        (
            lambda: zipped({"homework.py": RIGHT, "more.py": "", "notes.txt": ""}),
            "holds: homework.py, more.py, notes.txt",
        ),
        (lambda: zipped({}), "empty"),
        (lambda: zipped({"solution.py": RIGHT})[:-30], "damaged"),
        (lambda: zipped({"solution.py": RIGHT, "../escape.py": ""}), "leaves its folder"),
        (lambda: zipped({f"{n}.py": "" for n in range(5001)}), "more than 5,000 files"),
        (link, "solution.py is a link"),
        (bomb, "larger than 256 MiB"),
    ],
)
def test_what_cannot_be_graded_gets_a_result_that_says_why(course, make, words):
    graded = grade_zip(course, make(), preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (200 << 20,) * 2))
    assert (graded.status, graded.score) == (0, 0)
    assert words in graded.results["output"] and words in graded.text


def test_a_link_in_a_folder_never_lets_the_reference_stand_in(course):
    (course.folder / "sam").mkdir()
    (course.folder / "sam/solution.py").symlink_to(course.folder / "assignments/sums/reference/solution.py")
    assert course.grade(course.folder / "sam").score == 0


def test_a_pipe_is_not_waited_for(course):
    os.mkfifo(course.folder / "sam")
    assert "a link or a device" in course.grade(course.folder / "sam").text


def scores(course):
    found = sorted(course.folder.glob("results/*/*/results.json"))
    return {"/".join(path.parts[-3:-1]): json.loads(path.read_bytes())["score"] for path in found}


def test_assignments_are_found_by_file_folder_or_zip(course):
    course.assignment(ADD, name="sums_again")
    course.write({"two/sums/solution.py": RIGHT, "two/Sums-Again.zip": zipped({"solution.py": WRONG})})
    course.write({"one/sums/solution.py": RIGHT, "unclear/solution.py": RIGHT, "torn.zip": b"PK"})
    assert [course.run(path, "--seed", 1).returncode for path in ("two", "one/sums", "torn.zip")] == [0, 0, 0]
    unclear = course.run("unclear", "--seed", 1)
    assert unclear.returncode == 2 and "sums or sums_again" in unclear.stdout
    assert scores(course) == {
        "one/sums": 1,
        "torn/unidentified": 0,
        "two/sums": 1,
        "two/sums_again": 0,
        "unclear/unidentified": 0,
    }


def test_a_chosen_assignment_wins_over_the_name_of_the_upload(course):
    course.assignment(ADD, name="other")
    course.write({"sam/other/solution.py": RIGHT})
    assert course.run("sam/other", "-a", "sums", "--seed", 1).returncode == 0
    assert scores(course) == {"sam/sums": 1}


def test_one_file_is_named_after_its_folder(course):
    course.write({"sam/solution.py": RIGHT})
    assert course.run("sam/solution.py", "--seed", 1).returncode == 0
    assert scores(course) == {"sam/sums": 1}


@pytest.mark.parametrize("name", ["solution.py.txt", "solution.py.py", "hw/sam_sums.py", "solution+(2).py"])
def test_the_only_code_file_is_graded_whatever_its_name(course, name):
    graded = course.grade({name: RIGHT, "notes.txt": "", "selfcheck.py": ""})
    assert graded.score == 1 and "was graded as solution.py" in graded.results["output"]


def test_another_assignments_file_is_not_taken_for_this_ones(course):
    assert "solution.py is missing" in course.grade({"perceptrons.py": RIGHT}).results["output"]


@pytest.mark.parametrize(
    "body",
    [
        "int((Path(__file__).resolve().parents[1] / 'data/n.txt').read_text())",
        "int(open('../data/n.txt').read())",
        "int(open('data/n.txt').read())",
        "__import__('tools.three').three.N",
        "__import__('src.own').own.N * open('../data/out.txt', 'w').write('x')",
    ],
)
def test_what_lies_beside_the_code_is_there(course, body):
    files = {"src/solution.py": f"from pathlib import Path\ndef add(a, b): return {body}", "src/own.py": "N = 3"}
    files |= {"data/n.txt": "3", "tools/three.py": "N = 3"}
    graded = grade_zip(course, zipped({f"my work (1)/{name}": text for name, text in files.items()}))
    assert graded.score == 1, graded.text


def test_a_file_that_was_flattened_out_of_its_package_is_put_back(course):
    spec = course.folder / "assignments/sums/spec.yaml"
    spec.write_text(spec.read_text().replace("[solution.py]", "[shop/cart.py, shop/__init__.py]"))
    (spec.parent / "reference/solution.py").unlink()
    graded = course.grade({"cart.py": "from .sums import add", "sums.py": RIGHT, "__init__.py": ""})
    assert graded.score == 1 and "cart.py was graded as shop/cart.py" in graded.results["output"]


def test_a_renamed_file_is_told_from_the_provided_one_beside_it(course):
    spec = course.folder / "assignments/sums/spec.yaml"
    course.write({"util.py": "", "spec.yaml": "provided: [util.py]\n" + spec.read_text()}, "assignments/sums")
    assert course.grade({"mine.py": RIGHT, "util.py": ""}).score == 1


def test_work_can_import_by_the_name_of_its_folder(course):
    assert course.grade({"src/solution.py": "from src.sums import add", "src/sums.py": RIGHT}).score == 1
