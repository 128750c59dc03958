"""A progress bar, where there is a terminal to draw it on."""

import contextlib
import sys
import time
from collections.abc import Callable, Iterator


@contextlib.contextmanager
def progress(title: str, total: int) -> Iterator[Callable[[float], object]]:
    """Gives a function to call with each amount that is done."""
    if not sys.stderr.isatty():
        yield float
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    # No thread of its own refreshes it, since workers are forked while it is shown.
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), auto_refresh=False, transient=True) as bar:
        task, drawn = bar.add_task(title, total=total), 0.0

        def advance(amount: float) -> None:
            nonlocal drawn
            bar.advance(task, amount)
            if time.monotonic() > drawn + 0.1:
                bar.refresh()
                drawn = time.monotonic()

        yield advance
