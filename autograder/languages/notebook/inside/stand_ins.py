"""What a notebook asks of otter, of installers and of Colab, none of which it has here."""

import re
import subprocess
import sys
from types import ModuleType
from typing import Any

_INSTALLS = re.compile(r"\b(pip3?|conda|mamba|apt|apt-get)\b[^;|&]*\b(install|uninstall|update)\b")
_FOR_COLAB = re.compile(
    r"^(?:from google\.colab import [\w, ]+|drive\.mount\(.*\)|(?:\w+ *= *)?files\.upload\(\))$", re.M
)

skipped: list[str] = []  # the lines that were not run


class Notebook:
    """otter's. The spec's tests run in place of its checks."""

    def __init__(self, *arguments: object, **options: object) -> None: ...

    def check(self, *arguments: object, **options: object) -> None: ...

    check_all = export = to_pdf = submit = run_plugin = add_plugin_files = check


def install(shell: Any) -> None:
    otter = ModuleType("otter")
    vars(otter).update(Notebook=Notebook, check=otter, notebook=otter)
    sys.modules.update(dict.fromkeys(["otter", "otter.check", "otter.check.notebook"], otter))

    def system(command: str) -> None:
        if _INSTALLS.search(command):
            skipped.append(f"!{command}")
        elif "selfcheck.py" not in command:
            sys.stdout.flush()
            shell.user_ns["_exit_code"] = subprocess.call(shell.var_expand(command, depth=1), shell=True)

    def run(line: str) -> Any:
        return None if "selfcheck" in line else run_file(line)

    def matplotlib(line: str) -> None:
        """Whichever backend it names, plots are kept as pictures."""

    run_file = shell.find_line_magic("run")
    shell.system = system
    shell.register_magic_function(run)
    shell.register_magic_function(matplotlib)
    for name in ("pip", "conda", "mamba", "micromamba", "uv"):
        shell.register_magic_function(lambda line, name=name: skipped.append(f"%{name} {line}"), magic_name=name)


def without_colab(source: str) -> str:
    """Lines that are indented stay, since `try: import google.colab` is how a notebook learns where it is."""
    skipped.extend(_FOR_COLAB.findall(source))
    return _FOR_COLAB.sub("pass", source)
