"""Mistakes in a spec, the JSON Schema, and the spec's reference page."""

import json
import re

import jsonschema
import msgspec
import pytest
import yaml
from helpers import ROOT

from autograder.assignment import host
from autograder.assignment.assignment import Assignment
from autograder.assignment.variants import Change, Recipe
from autograder.authoring.scaffold import scaffold
from autograder.authoring.schema import schema_text
from autograder.errors import UsageError

SCHEMA = schema_text(host.built_in())
SPEC = """\
title: Sums
files: [solution.py]
limits: {time: 2}
questions:
  - id: add
    tests:
      - name: Small
        points: 1
        program: {stdin: 007, stdout: 1.10}
"""


def load(folder, text):
    (folder / "spec.yaml").write_bytes(text if isinstance(text, bytes) else text.encode())
    return Assignment(folder, 0)


def valid(text, schema=SCHEMA):
    return jsonschema.Draft7Validator(json.loads(schema)).is_valid(yaml.safe_load(text))


@pytest.mark.parametrize(
    ("old", "new", "place", "words", "in_schema"),
    [
        ("title:", "titel:", "1:1", "Did you mean 'title'?", True),
        ("title: Sums\n", "", "1:1", "the key 'title' is missing", True),
        ("[solution.py]", "[]", "2:8", "must not be empty", True),
        ("time: 2", "time: fast", "3:16", "expected a number, not 'fast'", True),
        ("time: 2", "time: 0", "3:16", "more than 0", True),
        ("points: 1", "visibility: hiden", "8:21", "Did you mean 'hidden'?", True),
        ("points: 1", "points: many", "8:17", "expected a number", True),
        ("program:", "programme:", "9:9", "Did you mean 'program'?", True),
        ("stdin:", "stdni:", "9:19", "Did you mean 'stdin'?", True),
        ("points: 1", "written: x", "9:9", "cannot be used together", True),
        ("        program: {stdin: 007, stdout: 1.10}\n", "", "7:9", "one of", True),
        ("[solution.py]", "[../x.py]", "2:9", "a file name inside the submission", False),
        ("points: 1", "points: -1", "7:9", "deduct", False),
        ("points: 1", "name: Again", "8:9", "given twice", False),
        ("    tests:", "    points: 5\n    tests:", "5:5", "add up to 1", False),
        ("    tests:", "\ttests:", "6:1", "not tabs", False),
        ("name: Small", "name: Small: one", "7:20", "in quotes", False),
        ("{time: 2}", "[" * 100 + "]" * 100, "3:48", "nesting over 40", False),
        ("{time: 2}", "&a [*a]", "3:13", "aliases expanded", False),
    ],
)
def test_a_mistake_has_a_place_and_a_cause(tmp_path, old, new, place, words, in_schema):
    with pytest.raises(UsageError) as error:
        load(tmp_path, SPEC.replace(old, new))
    assert f"spec.yaml:{place}: " in str(error.value) and words in str(error.value)
    assert not (in_schema and valid(SPEC.replace(old, new)))


def test_a_spec_past_the_limits_is_refused(tmp_path):
    doubling = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))
    for text, words in [(doubling, "aliases expanded"), ("#" * 5_000_000, "larger than 4 MiB"), (b"\xe9", "UTF-8")]:
        with pytest.raises(UsageError, match=words):
            load(tmp_path, text)


def test_all_mistakes_are_reported_at_once_with_status_2(course):
    course.write({"spec.yaml": SPEC.replace("time", "tiem").replace("points", "pionts")}, "assignments/sums")
    done = course.run("check", "sums")
    assert done.returncode == 2 and re.findall(r"spec.yaml:(\d+:\d+)", done.stderr) == ["3:10", "8:9"]


def test_a_spec_saved_on_windows_reads_the_same(tmp_path):
    assert load(tmp_path, "\ufeff" + SPEC.replace("\n", "\r\n")).spec == load(tmp_path, SPEC).spec


def test_the_committed_schema_is_current():
    jsonschema.Draft7Validator.check_schema(json.loads(SCHEMA))
    committed = (ROOT / "docs/spec.schema.json").read_text(encoding="utf-8")
    same = committed == SCHEMA
    assert same, "run: python grade.py schema > docs/spec.schema.json"


def test_sound_specs_fit_the_schema(tmp_path):
    scaffold(tmp_path, "fresh")
    for folder in [tmp_path / "fresh", *host.assignments_in(ROOT / "assignments")]:
        schema = json.loads(schema_text(host.registry(folder)))
        jsonschema.validate(yaml.safe_load((folder / "spec.yaml").read_bytes()), schema)
    assert valid(SPEC) and valid(SPEC.replace("[solution.py]", "solution.py").replace("points: 1", "points: 1/3"))


def test_the_reference_has_every_key():
    pages = "".join(page.read_text(encoding="utf-8") for page in (ROOT / "docs").glob("*.md"))
    schema = json.loads(SCHEMA)
    structs = [schema, *(part.get("then", part) for part in schema["definitions"].values())]
    keys = {key for struct in structs for key in struct["properties"]} | set(host.built_in().metrics)
    keys |= {field.name for struct in (Recipe, Change) for field in msgspec.structs.fields(struct)}
    assert sorted(key for key in keys if not re.search(rf"`{key}[`:]", pages)) == []


def test_the_examples_in_the_reference_load(tmp_path):
    page = (ROOT / "docs/spec.md").read_text(encoding="utf-8")
    whole, *parts = re.findall(r"(?s)```yaml\n(.*?)```", page)
    tests = [test for part in parts if part.startswith("- name") for test in yaml.safe_load(part)]
    data = next(part for part in parts if part.startswith("datasets"))
    spec = yaml.safe_load(whole) | yaml.safe_load(data)
    spec["questions"].append({"id": "more", "tests": tests})
    assert len(load(tmp_path, json.dumps(spec)).items) > len(tests) > 4 and valid(json.dumps(spec))
