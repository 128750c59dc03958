"""Which tests can run at home, and the files of the zip. Each file is chosen; nothing is copied wholesale."""

import contextlib
import json
import posixpath
import tempfile
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

import msgspec

from ...assignment import host
from ...assignment.assignment import Assignment, Item
from ...assignment.uses import exposed, uses
from ...checks.context import FROZEN
from ...checks.verdict import Observation
from ...errors import GraderError
from ...formats.files import OUTPUT_MARK, Files, under, write_folder
from ...formats.text import count, number
from ...grading.freeze import freeze
from ...grading.grader import Grader
from ...grading.result import Result, worth
from ...reports.render import render
from ...values.compare import walk
from ...values.records import Record
from ..audit import failed_by_reference, require_passing
from ..bundle import grader_files
from ..findings import explain
from . import FOLDER, PUBLIC_SEED, Manifest
from .data import PublicData, is_inside
from .spec import home_spec

_FOR_STAFF = tuple(f"autograder/{part}/" for part in ("cli", "pipeline"))
_OWN_FILES = "it needs files that only the course has"


class Handout(NamedTuple):
    files: Files
    manifest: Manifest


def pack(data: PublicData, grader: Grader, course: Path) -> Handout:
    """Raises GraderError if the reference fails, or if a secret would be handed out."""
    assignment = data.assignment
    result, provided = (
        require_passing(assignment, grader.reference_result(assignment)),
        assignment.provide(data.training),
    )
    reasons = {
        key: _obstacle(assignment, item, result, grader.reference(assignment).seen.get(key))
        for key, item in assignment.items.items()
        if item.test.visibility == "visible"
    }
    while True:
        tests = [key for key, reason in reasons.items() if not reason]
        home, unfair = _home_with_least(data, tests, provided, grader) if tests else ({}, {})
        if not unfair:
            break
        reasons |= unfair

    items = assignment.items
    absent = [f"{items[key].question.title}: {items[key].test.name} ({why})" for key, why in reasons.items() if why]
    if hidden := [test for test in result.tests if test.visibility != "visible" or test.key not in reasons]:
        absent.append(f"{count(len(hidden), 'hidden test')}, worth {number(worth(hidden))}")
    training = data.for_students()
    questions = list(dict.fromkeys(items[key].question.id for key in tests))
    manifest = Manifest(assignment.name, len(tests), absent, data=list(training), questions=questions)
    own = training | assignment.starter | provided
    for key in tests:
        own = assignment.provided_to(items[key].test) | own
    if leaks := exposed(assignment, own | under(FOLDER, home)):
        raise GraderError("\n  ".join([f"The handout of {assignment.name} would give a secret away:", *leaks]))

    needs = ["numpy"] * ("numpy" in assignment.spec.packages)
    is_notebook = bool(assignment.whole_runs)
    needs += ["packaging"] * (is_notebook or bool(assignment.spec.packages))
    needs += ["ipython"] * is_notebook
    needs += ["pytest"] * any(items[key].test.check.key == "pytest" for key in tests)
    script = render(course, "handout/launcher.py.j2", folder=FOLDER, needs=needs)
    readme = render(
        course, "handout/SELFCHECK.txt", spec=assignment.spec, manifest=manifest, folder=FOLDER, is_notebook=is_notebook
    )
    code = {name: source for name, source in grader_files().items() if not name.startswith(_FOR_STAFF)}
    inside = code | under(f"tests/{assignment.name}", home)
    inside |= {"manifest.json": msgspec.json.encode(manifest), OUTPUT_MARK: b"Not part of a submission.\n"}
    files = own | {"selfcheck.py": script.encode(), "SELFCHECK.txt": readme.encode()} | under(FOLDER, inside)
    return Handout(files, manifest)


def _obstacle(assignment: Assignment, item: Item, reference: Result, seen: Observation | None) -> str:
    """Why a visible test cannot run at home, if it cannot."""
    check, built_in = item.test.check, host.built_in()
    if not check.runs_code:
        return "staff mark it"
    if reason := check.why_not_at_home():
        return reason
    if built_in.checks.get(check.key) is not type(check) or _has_plugins_type(assignment, seen):
        return "it needs the course's own code"
    if any(built_in.metrics.get(name) != assignment.registry.metrics[name] for name in uses(check, "metrics")):
        return "it needs the course's own metric"
    mixed = any(test.key == item.key and test.visibility != "visible" for test in reference.tests)
    if mixed or not all(map(is_inside, uses(item.test, "files"))) or exposed(assignment, _files_of(assignment, item)):
        return _OWN_FILES
    return ""


def _has_plugins_type(assignment: Assignment, seen: Observation | None) -> bool:
    kinds = {name.rpartition(".")[2] for name in assignment.registry.types}
    values = walk(seen.value) if seen and kinds else ()
    return any(isinstance(value, Record) and value.kind in kinds for value in values)


def _files_of(assignment: Assignment, item: Item) -> Files:
    names = uses(item.test, "files")
    return {
        at: data for name in names for at, data in assignment.layout.read_named(name, posixpath.normpath(name)).items()
    }


def _home_with_least(
    data: PublicData, tests: Collection[str], provided: Files, grader: Grader
) -> tuple[Files, dict[str, str]]:
    """`before_each_cell` is usually the seed of grading, so students get it only if the visible tests need it."""
    if data.assignment.spec.before_each_cell:
        with contextlib.suppress(GraderError):
            return _home(data, tests, provided, grader, with_seed=False)
    return _home(data, tests, provided, grader, with_seed=True)


def _home(
    data: PublicData, tests: Collection[str], provided: Files, grader: Grader, with_seed: bool
) -> tuple[Files, dict[str, str]]:
    """The assignment's folder as the self-check has it, and why any tests that the reference fails there must go."""
    assignment, datasets, files = data.assignment, {}, under("provided", provided)
    files |= under("starter", assignment.defaults | assignment.starter_notebooks)
    checks = [assignment.items[key].test.check for key in tests]
    for key in tests:
        files |= _files_of(assignment, assignment.items[key])
    for name in dict.fromkeys(name for check in checks for name in uses(check, "datasets")):
        datasets[name], named = data.at_home(name)
        files |= named
    generators = {name for part in (*checks, *map(data.specs.get, datasets)) for name in uses(part, "generators")}
    names = {"generators": sorted(generators), "datasets": sorted(datasets.keys() & assignment.registry.datasets)}
    listed = {f"{FROZEN}/names.json": json.dumps(names).encode()}
    tops = sorted({f"provided/{name.partition('/')[0]}" for name in provided})

    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary, assignment.name)
        drawing = _stage(
            folder, files | listed | {"spec.yaml": home_spec(assignment, tests, datasets, tops, True, with_seed)}
        )
        drawing.materials.generators = assignment.materials.generators
        files |= freeze(drawing, grader, tests) | listed
        files["spec.yaml"] = home_spec(assignment, tests, datasets, tops, False, with_seed)
        # From here on the plugin is out of reach, as it is at home.
        home = _stage(folder, files | under("reference", assignment.reference))
        files |= freeze(home, grader, tests) | listed
        result = grader.reference_result(home)
    failed = failed_by_reference(home, result)
    unfair = {}
    for test in failed + [test for test in result.tests if test.verdict.outcome == "error"]:
        if test.verdict.measures:
            unfair[test.key] = "its threshold cannot be judged on practice data"
        elif _files_of(assignment, assignment.items[test.key]):  # a suite that needs more than is named
            unfair[test.key] = _OWN_FILES
        else:
            raise GraderError(f"The reference does not pass the self-check. {explain(test)}")
    if result.error:
        raise GraderError(result.error)
    return files, unfair


def _stage(folder: Path, files: Files) -> Assignment:
    write_folder(folder, files)
    return Assignment(folder, PUBLIC_SEED)
