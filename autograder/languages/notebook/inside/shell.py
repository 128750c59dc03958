"""Runs a notebook's cells in IPython, as a kernel would, and keeps the pictures that they show."""

import binascii
import contextlib
import os
import re
import signal
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from ....sandbox.inside import child
from ...python.inside import equality, interpreter, operands  # noqa: F401 - so that no test has to load it
from . import plots, stand_ins

_MOST_TEXT, _MOST_PICTURE, _MOST_PICTURES = 5_000, 2 << 20, 20  # of one display, and pictures of one cell
MOST_FILES = 32  # open ones, with which the process can still be forked
_AGAIN = 0.1  # seconds between attempts to end a cell that catches them

shell: Any = None
_positions: dict[int, int] = {}


class TimeLimit(BaseException):
    pass


class Run:
    """What the cell that is running has come to."""

    file = ""
    error: BaseException | None = None
    timed_out = False
    pictures: list[bytes] = []


def set_up(places: tuple[tuple[str, str], ...], preload: tuple[str, ...]) -> None:
    """The shell comes before the packages, which look for one as they are imported."""
    sys.meta_path.append(packages := interpreter.Packages(dict(places)))
    with contextlib.suppress(ImportError):  # `begin` reports it
        _make_shell()
    sys.meta_path.remove(packages)
    interpreter.set_up(places, preload)
    if shell:
        plots.complete()


def _make_shell() -> None:
    global shell
    from IPython.core.interactiveshell import InteractiveShell
    from traitlets.config import Config

    class Shell(InteractiveShell):
        def init_virtualenv(self) -> None: ...

        def enable_gui(self, *_: Any, **__: Any) -> None: ...

        def showtraceback(self, *_: Any, **__: Any) -> None:
            Run.error = Run.error or sys.exc_info()[1]

        showsyntaxerror = showindentationerror = showtraceback

        def ask_exit(self) -> None:
            raise SystemExit

    config = Config()
    config.HistoryManager.enabled = False
    config.InteractiveShell.display_page = True
    shell = Shell.instance(config=config)
    shell.compile.get_code_name = lambda *_: Run.file
    shell.displayhook.write_output_prompt = lambda: None
    shell.displayhook.write_format_data = shell.display_pub.publish = _show
    shell.display_pub.clear_output = lambda *_, **__: None
    stand_ins.install(shell)
    plots.install(shell)
    as_text = shell.display_formatter.formatters["text/plain"].for_type_by_name
    as_text("IPython.core.display", "TextDisplayObject", lambda shown, printer, _: printer.text(str(shown.data)))
    as_text("pandas.io.formats.style", "Styler", lambda shown, printer, _: printer.text(repr(shown.data)))
    _keep_displays(True)
    shell.run_cell("None")  # which loads what the first cell would


def _keep_displays(keep: bool) -> None:
    shell.display_formatter.active_types = ["text/plain", "image/png"] if keep else []


def _show(data: dict[str, Any], *_: object, **__: object) -> None:
    picture = data.get("image/png")
    if isinstance(picture, str):
        picture = binascii.a2b_base64(picture)
    if isinstance(picture, bytes) and len(picture) <= _MOST_PICTURE and len(Run.pictures) < _MOST_PICTURES:
        Run.pictures.append(picture)
    elif shell.display_formatter.active_types and any(data.values()):
        print(str(data.get("text/plain", "[Something that only a browser can show]"))[:_MOST_TEXT])


class Importer:
    """Lets a suite import the notebook by its name. That runs its cells."""

    def __init__(self, file: str, cells: list[tuple[int, str]], before: str, seconds: float) -> None:
        self.file, self.cells, self.before, self.seconds = file, cells, before, seconds

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return ModuleSpec(name, self) if f"{name}.ipynb" == self.file else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        for number, source in self.cells:
            run_cell(self.file, number, source, self.before, self.seconds, False)
        return shell.user_module  # type: ignore[no-any-return]

    def exec_module(self, module: ModuleType) -> None: ...


def begin(file: str) -> bool:
    """Make the notebook's names those that tests of `file` see. Returns whether IPython is there."""
    if shell:
        interpreter.scope.files = [file]
        interpreter.loaded[file] = shell.user_module
    return bool(shell)


def offer(file: str, cells: list[tuple[int, str]], before: str, seconds: float) -> None:
    sys.meta_path.insert(0, Importer(file, cells, before, seconds))


def run_cell(file: str, number: int, source: str, before: str, seconds: float, keep: bool) -> list[object]:
    """Its exception if it had one, whether that was its time's end, its pictures, and the lines that were skipped."""
    Run.file, Run.error, Run.timed_out, Run.pictures = f"{child.home}/{file}, cell {number}", None, False, []
    stand_ins.skipped.clear()
    interpreter.forget_test()
    _keep_displays(keep)
    try:
        try:
            _set_timer(seconds)
            if before:
                exec(before, shell.user_ns)
            shell.execution_count = number
            result = shell.run_cell(_with_its_line_numbers(stand_ins.without_colab(source)), store_history=True)
            Run.error = result.error_before_exec or result.error_in_exec or Run.error
        finally:
            _set_timer(0)
    except TimeLimit as late:
        _set_timer(0)
        Run.error = late
    if isinstance(Run.error, SyntaxError) and not str(Run.error.filename).startswith(child.home):
        Run.error.filename = Run.file
    error, Run.error = Run.error and child.describe(Run.error), None
    return [error, Run.timed_out, Run.pictures, stand_ins.skipped[:5]]


def _with_its_line_numbers(source: str) -> str:
    """IPython drops the empty lines that a cell starts with."""
    return re.sub(r"\A\s*\n(?=[^\s%])", lambda blank: "#\n" * blank[0].count("\n"), source)


def _set_timer(seconds: float) -> None:
    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_PROF, seconds, _AGAIN if seconds else 0)
        signal.signal(signal.SIGPROF, _end_cell if seconds else signal.SIG_IGN)


def _end_cell(*_: object) -> None:
    Run.timed_out = True
    raise TimeLimit


def pause() -> bool:
    """Tests come next. Returns whether files are open, so that the process and its forks must `rewind`."""
    _keep_displays(False)
    interpreter.forget_test()
    equality.guard(shell.user_module, interpreter.scope)
    if fonts := sys.modules.get("matplotlib.font_manager"):
        fonts._get_font.cache_clear()  # which holds files open
    if bars := sys.modules.get("tqdm.std"):
        _stop_monitors(bars.tqdm)
    _positions.clear()
    for descriptor in range(3, MOST_FILES + 16) if sys.platform == "linux" else ():
        with contextlib.suppress(OSError):
            _positions[descriptor] = os.lseek(descriptor, 0, os.SEEK_CUR)
    return bool(_positions)


def rewind() -> None:
    """Forks share their position in each open file."""
    for descriptor, position in _positions.items():
        os.lseek(descriptor, position, os.SEEK_SET)


def _stop_monitors(kind: Any) -> None:
    """tqdm leaves a thread running, and a process with threads cannot be forked."""
    if monitor := vars(kind).get("monitor"):
        monitor.exit()
    for subclass in kind.__subclasses__():
        _stop_monitors(subclass)
