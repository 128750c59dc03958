"""A notebook of otter's as students get it from us: without solutions, and with the self-check for otter's calls."""

import re
from pathlib import Path

from ...errors import UsageError
from ..importing.notebooks import RawCell

ANSWER_HERE = "_Write your answer here._"

_CHECK = re.compile(r"""^\w+\.check\(\s*["']([\w.-]+)["']\s*\);?[ \t]*$""", re.M)
_CHECK_ALL = re.compile(r"^\w+\.check_all\(\);?[ \t]*$", re.M)
_START = re.compile(r"^(# Initialize Otter|import otter|\w+ = otter\.Notebook\(.*\))[ \t]*(\n|\Z)", re.M)
_EXPORT = re.compile(r"\A(\s*#.*\n)*\s*grader\.(export|to_pdf)\(")
_MARK = re.compile(r"# ?(SOLUTION|BEGIN SOLUTION)\b")
_PROMPT = re.compile(r"""^[ \t]*(\"\"\"|''');? *# ?(BEGIN|END) PROMPT""")
_ASSIGNED = re.compile(r"\s*(?:[\w.]+(?:\[[^=]*\])*(?:, *)?|\([\w, ]*\))+ *=(?!=)")


def check_cell(question: str) -> str:
    return f"%run selfcheck.py -q {question}"


def without_otter(cells: list[RawCell]) -> list[RawCell]:
    kept = []
    for cell in cells:
        source = cell["source"]
        if cell.get("cell_type") == "code":
            source = _CHECK_ALL.sub("%run selfcheck.py", _CHECK.sub(lambda call: check_cell(call[1]), source))
            source = "" if _EXPORT.match(source) else _START.sub("", source)
        if source.strip() or not cell["source"].strip():
            metadata = {key: value for key, value in cell["metadata"].items() if key != "nbgrader"}
            kept.append(cell | {"source": source, "metadata": metadata})
    return kept


def has_solutions(cells: list[RawCell]) -> bool:
    return any(cell.get("cell_type") == "code" and _MARK.search(cell["source"]) for cell in cells)


def solved(source: str) -> str:
    """As a student who got it right would have it."""
    kept, dropping = [], False
    for line in source.split("\n"):
        prompt = _PROMPT.match(line)
        begins = "# BEGIN IGNORE" in line or bool(prompt and prompt[2] == "BEGIN")
        ends = "# END IGNORE" in line or bool(prompt and prompt[2] == "END")
        if not (dropping or begins or ends or _is_dropped(line)):
            kept.append(line)
        dropping = (dropping or begins) and not ends
    return "\n".join(kept)


def _unsolved(source: str) -> str:
    """Raises ValueError where a solution has no end, and might be handed out."""
    kept, inside = [], ""
    for line in source.split("\n"):
        indent = line[: len(line) - len(line.lstrip())]
        if block := re.search(r"# ?(BEGIN|END) (SOLUTION|IGNORE)\b", line):
            if block[1] == "BEGIN" and not inside:
                inside = block[2]
                kept += [f"{indent}..."] * (inside == "SOLUTION" and "NO PROMPT" not in line)
            elif block[1] == "END" and block[2] == inside:
                inside = ""
        elif inside or _PROMPT.match(line) or _is_dropped(line) or re.search(r"# ?SOLUTION NO PROMPT", line):
            continue
        elif re.search(r"# ?SOLUTION\b", line):
            target = _ASSIGNED.match(line)
            kept.append(f"{target[0]} ..." if target else f"{indent}...")
        else:
            kept.append(line)
    if inside:
        raise ValueError(f"# BEGIN {inside} has no # END {inside}")
    return "\n".join(kept)


def _is_dropped(line: str) -> bool:
    return bool(re.search(r"# ?(SEED|IGNORE)\s*$", line))


def unsolved_cell(path: Path, cell: RawCell) -> RawCell:
    try:
        return cell | {"source": _unsolved(cell["source"])}
    except ValueError as error:
        first = cell["source"].partition("\n")[0]
        raise UsageError(f"{path}: {error}, in the cell that starts `{first}`.") from None
