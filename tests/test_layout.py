"""The code and the manual are laid out as docs/architecture.md says."""

import ast
import re
import sys
from importlib.util import resolve_name

from helpers import ROOT

LAYERS = re.findall(r"^\| `(\w+)/` \|", (ROOT / "docs/architecture.md").read_text(), re.M)[1:]


def imports(path):
    package = ".".join(path.relative_to(ROOT).parts[:-1])
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.ImportFrom):
            yield resolve_name("." * node.level + (node.module or ""), package)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


def test_imports_run_one_way():
    assert set(LAYERS) == {path.parent.name for path in ROOT.glob("autograder/*/__init__.py")}
    for at, layer in enumerate(LAYERS):
        for path in (ROOT / "autograder" / layer).rglob("*.py"):
            used = {name.split(".")[1] for name in imports(path) if name.startswith("autograder.")}
            assert not used & set(LAYERS[at + 1 :]), path


def test_what_runs_behind_the_wall_needs_only_the_standard_library():
    package = ROOT / "autograder"
    paths = {*package.glob("**/inside/*.py"), *package.glob("checks/suite/remote/*.py"), *package.glob("values/*.py")}
    names = {".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__") for path in paths}
    for path in paths:
        outside = {name.partition(".")[0] for name in imports(path) if name not in names}
        # A library is loaded only for one of its own values, which cannot arise without it.
        allowed = {"numpy", "IPython", "traitlets"} if "notebook" in path.parts else {"numpy"}
        assert outside <= {*sys.stdlib_module_names, *allowed}, path


def test_the_tests_mirror_the_code():
    folders = {path.parent.relative_to(ROOT / "tests").as_posix() for path in ROOT.glob("tests/**/test_*.py")}
    assert {name for name in folders if not (ROOT / "autograder" / name).is_dir()} == {"bundled", "release"}


def test_the_bundled_plugins_use_only_public_names():
    for path in ROOT.glob("assignments/*/*.py"):
        assert not [name for name in imports(path) if name.startswith("autograder.")], path


def test_links_in_the_manual_lead_somewhere():
    for page in (ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("assignments/*/README.md")):
        for target, anchor in re.findall(r"\]\((?!https?:)([\w./-]*)(?:#([\w-]+))?\)", page.read_text()):
            linked = page.parent / target if target else page
            assert linked.exists(), f"{page.name} links to {target}"
            if anchor:
                titles = re.findall(r"^#+ (.*)", linked.read_text(), re.M)
                assert anchor in [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles], page
