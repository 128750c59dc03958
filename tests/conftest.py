"""Tests use the product as people do: real commands, in a course folder of their own."""

import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

import pytest
from helpers import ROOT, Course


@pytest.fixture
def course(tmp_path):
    return Course(tmp_path)


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import sync_playwright

    path = shutil.which("chromium") or shutil.which("google-chrome")
    if not path and not os.environ.get("CI"):
        pytest.skip("needs chromium on the PATH")
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=path)
        yield chromium
        chromium.close()


@pytest.fixture
def page(browser):
    tab = browser.new_page()
    yield tab
    tab.close()


@pytest.fixture(scope="session")
def installed(tmp_path_factory):
    """The `bin` folder of a virtualenv with the built wheel in it. It borrows this one's other packages."""
    folder = tmp_path_factory.mktemp("installed")
    venv, run = folder / "venv", lambda *command: subprocess.run(command, check=True, capture_output=True)
    run(sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", folder, ROOT)
    run(sys.executable, "-m", "venv", "--without-pip", venv)
    (wheel,) = folder.glob("*.whl")
    run(sys.executable, "-m", "pip", "--python", venv / "bin/python", "install", "--no-deps", wheel)
    (site,) = venv.glob("lib/python*/site-packages")
    (site / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    return venv / "bin"


@pytest.fixture(scope="session")
def public(installed):
    """A folder that any user can read, with a copy of this Python, the wheel in `venv`, and a `checkout`."""
    with tempfile.TemporaryDirectory() as name:
        folder, skip = Path(name), shutil.ignore_patterns("site-packages", "test", "idlelib", "config-*", "*.opt-?.pyc")
        folder.chmod(0o755)
        stdlib, base = Path(sysconfig.get_path("stdlib")), folder / "python"
        shutil.copytree(stdlib, base / "lib" / stdlib.name, ignore=skip, ignore_dangling_symlinks=True)
        for library in stdlib.parent.glob("libpython*.so*"):
            shutil.copy(library, base / "lib")
        (base / "bin").mkdir()
        python = shutil.copy(Path(sys.executable).resolve(), base / "bin/python3")
        subprocess.run([python, "-m", "venv", "--without-pip", folder / "venv"], check=True)
        (site,) = folder.glob("venv/lib/python*/site-packages")
        for package in ("click", "jinja2", "markupsafe", "msgspec", "packaging", "pluggy", "yaml"):
            shutil.copytree(Path(sysconfig.get_path("purelib"), package), site / package)
        shutil.copytree(next(installed.parent.glob("lib/python*/site-packages/autograder")), site / "autograder")
        for part in ("autograder", "assignments", "templates"):
            shutil.copytree(ROOT / part, folder / "checkout" / part)
        shutil.copy(ROOT / "grade.py", folder / "checkout")
        yield folder
