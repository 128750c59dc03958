"""`junit`: any unit-test program that reports in JUnit's XML. Each of its tests is a result of its own."""

from collections import Counter
from collections.abc import Iterable
from typing import Annotated, Any, NamedTuple

from msgspec import Meta

from ..errors import GraderError
from ..languages.failure import Failure, StudentError
from ..languages.inside import building
from ..languages.student import Student
from ..languages.traces import without_folder
from ..values.text import cut
from .base import Check, Remark
from .context import Context
from .verdict import Observation, Part, Verdict

MAX_BYTES, MAX_TESTS = 8 << 20, 5000
_SIGNALLED = range(129, 160)  # the statuses by which a shell says that a signal ended its command
_SHOWN_LINES = 12
_FORGEABLE = "As with `same_process`, the student's code can see this suite and could forge its results."


class Case(NamedTuple):
    group: str
    name: str
    outcome: str  # `passed`, `skipped`, `failure` or `error`
    detail: str


class JUnit(Check, kw_only=True):
    """Runs a unit-test program after the build, and reads the JUnit XML that it writes or prints."""

    key = "junit"
    shorthand = "command"
    needs_reference = True

    command: Annotated[str, Meta(min_length=1, description="For a shell, in the submission's folder")]

    def run(self, student: Student, context: Context) -> Any:
        if student.language.prepares_programs:
            student.start()
        else:
            student.start_unprepared()
        student.call(building.note_files)
        printed, status = student.language.shell(student, self.command)
        written = student.call(building.new_files, ".xml", MAX_BYTES)
        if not isinstance(written, dict) or not all(isinstance(data, bytes) for data in written.values()):
            raise StudentError(Failure("limit", f"The tests' report is larger than {MAX_BYTES >> 20} MiB."))
        cases = [case for data in written.values() for case in _cases(data)] or _cases(_xml_in(printed))
        if len(cases) > MAX_TESTS:
            raise StudentError(Failure("limit", f"The tests' report has more than {MAX_TESTS:,} tests."))
        if cases:
            return list(map(list, cases))
        status = 128 - status if status in _SIGNALLED else status
        detail = f"The exit status was {status}.\n{without_folder(printed[-2000:])}".strip()
        silent = Failure("crash", "The tests ended without a report. Your code may have exited the program.", detail)
        raise StudentError(student.language.crash(student, status, printed[-20_000:].encode()) or silent)

    def judge(self, seen: Observation, reference: Any, context: Context) -> list[Part]:
        wanted = {key: case for key, case in _by_key(reference).items() if case.outcome != "skipped"}
        if not wanted:
            raise GraderError(f"`{self.command}` skips all of its tests with the reference solution")
        own = {} if seen.failure else _by_key(seen.value)
        names = Counter(case.name for case in wanted.values())
        parts = []
        for key, case in wanted.items():
            name = case.name if names[case.name] == 1 else f"{case.group}.{case.name}".lstrip(".")
            verdict = Verdict.of(seen.failure) if seen.failure else _verdict(own.get(key))
            parts.append(Part(name=f"{name} ({key[2]})" if key[2] > 1 else name, verdict=verdict))
        return parts

    def review(self, reference: Observation, context: Context) -> Iterable[Remark]:
        yield Remark("note", _FORGEABLE)


def _xml_in(printed: str) -> bytes:
    start, end = printed.find("<testsuite"), printed.rfind("</testsuite")
    return printed[start : printed.find(">", end) + 1].encode() if 0 <= start < end else b""


def _cases(report: bytes) -> list[Case]:
    """Nothing for a file that is no report. One that declares entities is none, since they can expand without end."""
    from xml.etree import ElementTree

    text = report.decode("utf-8-sig", "replace")
    if "<!ENTITY" in text:
        return []
    # Frameworks copy a failing test's output into the report, with characters that XML does not allow.
    text = text.translate({code: "?" for code in (*range(32), 0xFFFE, 0xFFFF) if chr(code) not in "\t\n\r"})
    try:
        root = ElementTree.fromstring(text.lstrip())
    except (ElementTree.ParseError, ValueError):
        return []
    groups = {case: suite.get("name", "") for suite in root.iter("testsuite") for case in suite.findall("testcase")}
    cases = []
    for case in root.iter("testcase"):
        problems = [child for kind in ("error", "failure", "skipped") for child in case.findall(kind)]
        outcome = problems[0].tag if problems else "skipped" if case.get("status") == "notrun" else "passed"
        said = (problems[0].text or "").strip() or problems[0].get("message", "") if problems else ""
        detail = cut(without_folder("\n".join(said[:10_000].splitlines()[:_SHOWN_LINES])), 1500)
        group = groups.get(case) or case.get("classname", "")
        if case.get("classname", "test") != "test":  # which is all that Node says of every test
            group = case.get("classname", "")
        cases.append(Case(group[:200], case.get("name", "")[:200] or "test", outcome, detail))
    return cases


def _by_key(cases: list[list[str]]) -> dict[tuple[str, str, int], Case]:
    """Tests of one name are told apart by their order."""
    seen, found = Counter[tuple[str, str]](), {}
    for case in map(Case._make, cases):
        seen[case.group, case.name] += 1
        found[case.group, case.name, seen[case.group, case.name]] = case
    return found


def _verdict(case: Case | None) -> Verdict:
    if not case or case.outcome == "skipped":
        return Verdict("wrong", "This test did not run with your code, though it does with the reference solution.")
    if case.outcome == "passed":
        return Verdict("passed")
    if case.outcome == "error":
        return Verdict("exception", "This test ended with an error.", detail=case.detail)
    return Verdict("wrong", "This test failed.", detail=case.detail, wrong={0: case.detail})
