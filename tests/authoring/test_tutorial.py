"""docs/tutorial.md, followed to the letter with the installed wheel."""

import os
import re
import subprocess

from helpers import ROOT, Course


def test_the_tutorial(installed, tmp_path):
    page, ran = (ROOT / "docs/tutorial.md").read_text(encoding="utf-8"), 0

    def shell(command):
        env = {**os.environ, "PATH": f"{installed}{os.pathsep}{os.defpath}"}
        return subprocess.run(f"{command} 2>&1", shell=True, cwd=tmp_path, env=env, capture_output=True, text=True)

    for file, kind, block in re.findall(r"(?s)(?:`([\w/.]+)`:\n\n)?```(\w+)\n(.*?)```", page):
        if kind != "console":
            Course(tmp_path).write({file: block})
            continue
        for command, shown in re.findall(r"(?m)^\$ (.*)\n((?:[^$].*\n)*)", block):
            done, ran = shell(command), ran + 1
            pattern = ".*".join(map(re.escape, re.split(r"(?m)^\.\.\.\n|\.\.\.", shown)))
            assert done.returncode == 0 and re.fullmatch(pattern, done.stdout.rstrip() + "\n" * bool(shown), re.S), (
                f"{command}\n{done.stdout}"
            )
    assert ran == page.count("\n$ ")
    assert "RMSE" in (tmp_path / "results/sam/regression/report.html").read_text(encoding="utf-8")

    spec = tmp_path / "assignments/regression/spec.yaml"
    spec.write_text(spec.read_text().replace("rmse: 0.6", "rmse: 0.52"))
    assert "can miss by chance" in shell("autograder check regression --seeds 20").stdout
