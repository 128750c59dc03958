"""Writing a draft as an assignment, and trying its solutions behind the wall to fit its limits."""

import math
import shutil
import tempfile
from pathlib import Path
from typing import Any

from ...assignment.assignment import Assignment
from ...assignment.layout import SPEC
from ...authoring.scaffold import title_for, write_assignment
from ...errors import UsageError
from ...formats.files import Files, read_folder, under, write_folder
from ...grading.grader import Grader
from ...grading.result import Result
from ...languages.notebook.notes import outcomes_in
from ...languages.python.packages import installed
from ...sandbox.limits import Limits
from ...submission.match import listing
from ...submission.submission import Submission
from .draft import Draft, spec_text
from .summary import summary

_WHILE_TRYING = {"time": 60, "memory": 8192}
_FOR_UNTRIED_NOTEBOOK = {"cell": 120, "prepare": 600}


def with_reference(draft: Draft, path: Path) -> Draft:
    """A file stands for the first that students submit."""
    files = {name: data for name, data in draft.files.items() if not name.startswith("reference/")}
    wanted = draft.spec["files"][0]
    if path.is_dir():
        given = read_folder(path)
    else:
        helpers = (name.removeprefix("starter/") for name in files if name.startswith("starter/"))
        beside = (name for name in helpers if name.endswith(".py") and (path.parent / name).is_file())
        given = {name: (path.parent / name).read_bytes() for name in beside}
        given[wanted if path.suffix == Path(wanted).suffix else path.name] = path.read_bytes()
    if not any(Path(name).suffix == Path(wanted).suffix for name in given) and Path(wanted).suffix:
        raise UsageError(f"{path} is no solution for {wanted}.")
    given = {name: data for name, data in given.items() if f"provided/{name}" not in files}
    return draft._replace(files=files | under("starter", draft.unproven) | under("reference", given), unproven={})


def finish(draft: Draft, folder: Path, confined: bool) -> list[str]:
    """Write the assignment. Returns what the instructor should be told."""
    if not draft.spec["questions"]:
        raise UsageError(" ".join(["Nothing in it could be made a test.", *draft.notes]))
    draft = draft._replace(spec={"title": title_for(folder.name)} | draft.spec, notes=list(draft.notes))
    packages = draft.spec.get("packages", [])
    absent = [name for name in packages if name not in installed(tuple(packages)).places]
    results = [] if absent else _tried(draft, folder.name, confined)
    if absent:
        draft.notes.append(f"Install these, which it uses, and then run `check`: {listing(absent)}.")
    draft, results = _settled(draft, results)
    spec = draft.spec | {"limits": _limits(draft, results)}
    try:
        write_assignment(folder, _files(draft, spec))
        assignment = Assignment(folder, 0)
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise
    return [*summary(draft.kind, assignment), *draft.notes]


def _files(draft: Draft, spec: dict[str, Any]) -> Files:
    return {SPEC: spec_text({key: value for key, value in spec.items() if value}).encode()} | draft.files


def _tried(draft: Draft, name: str, confined: bool) -> list[Result]:
    """The result of the reference, or of what may be one, and then those of the other right solutions."""
    limits = _WHILE_TRYING | _FOR_UNTRIED_NOTEBOOK | draft.spec.get("limits", {})
    if draft.unproven:
        limits["time"] = 10
    with tempfile.TemporaryDirectory(prefix="autograder-") as temporary:
        folder = Path(temporary, name)
        write_folder(folder, _files(draft, draft.spec | {"limits": limits}))
        try:
            assignment = Assignment(folder, 0)
        except UsageError as error:
            raise UsageError(
                f"The source gives a spec that is not valid. {str(error).replace(temporary, '')}"
            ) from None
        works = [draft.unproven or assignment.reference, *(variant.forms[0] for variant in assignment.solutions)]
        with Grader(confined=confined) as grader:
            return [grader.grade(assignment, Submission("reference", work)) for work in works if work]


def _settled(draft: Draft, results: list[Result]) -> tuple[Draft, list[Result]]:
    """Once it is known whether the source is solved. The results are then those of right solutions."""
    tests = [test for test in results[0].tests if test.verdict.outcome != "awaiting"] if results else []
    failing = [f"{test.question}: {test.name}" for test in tests if test.verdict.outcome not in ("passed", "unsettled")]
    for test in tests if not (draft.unproven and failing) else ():
        if test.verdict.outcome == "unsettled":
            _run_as_written(draft.spec, test.question, test.name)
    if draft.unproven and tests and not failing:
        draft.notes.append("It passes its own tests, so it became the reference. Write what students get in starter/.")
        return draft._replace(files=draft.files | under("reference", draft.unproven)), results
    if draft.unproven:
        passing = len(tests) - len(failing)
        if passing > len(tests) / 2:
            draft.notes.append(f"The starter passes {passing} of {len(tests)} tests. See that it holds no answers.")
        elif not results:
            draft.notes.append("It could not be tried, and became the starter. See that it holds no answers.")
        return draft._replace(files=draft.files | under("starter", draft.unproven)), []
    draft.notes.extend(f"In the reference: {note}" for result in results[:1] for note in result.notes)
    if failing:
        draft.notes.append(f"The reference does not pass {listing(failing)}. `check` says why.")
    if not any(name.startswith("reference/") for name in draft.files):
        draft.notes.append("It has no solution, and a suite needs one: put it in reference/.")
    return draft, results


def _run_as_written(spec: dict[str, Any], question: str, name: str) -> None:
    """For a test whose right answer is an object that only its own `==` can compare."""
    tests = (test for entry in spec["questions"] if entry["id"] == question for test in entry["tests"])
    for test in (test for test in tests if test["name"] == name):
        for kind, key in (("doctest", "transcript"), ("asserts", "code")):
            if kind in test:
                test[kind] = {"as_written": True} | (test[kind] if isinstance(test[kind], dict) else {key: test[kind]})


def _limits(draft: Draft, results: list[Result]) -> dict[str, Any]:
    """Only those that differ from the defaults."""
    stated: dict[str, Any] = draft.spec.get("limits", {})
    is_notebook = draft.spec["files"][0].endswith(".ipynb")
    if not results:
        untried = _FOR_UNTRIED_NOTEBOOK if is_notebook else {}
        return untried | ({"memory": 2048} if draft.spec.get("packages") else {}) | stated
    tests = [test for result in results for test in result.tests if test.passed]
    cells = [outcome.cpu for run in results[0].shown.values() for outcome in outcomes_in(run).values()]
    needs = {
        "time": math.ceil(3 * max((test.cpu or 0 for test in tests), default=0)),
        "memory": 256 * math.ceil(3 * max((test.memory for test in tests), default=0) / 256),
        "cell": math.ceil(10 * max(cells, default=0)),
        "prepare": math.ceil(10 * sum(cells)),
    }
    usual = Limits()
    limits = {key: need for key, need in needs.items() if need > getattr(usual, key)}
    if draft.is_timed:
        limits["time"] = max(1, needs["time"])
    return limits | stated
