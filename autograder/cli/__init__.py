"""The command line."""

import gc
import sys

import click

from ..errors import GraderError, UsageError, WallError
from ..formats.text import printable
from ..version import VERSION
from .lazy import Package


class Commands(Package):
    package = f"{__name__}.commands"

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if args and args[0] not in (*self.modules(), "-h", "--help", "--version"):
            args = ["grade", *args]
        return super().parse_args(ctx, args)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(VERSION, prog_name="autograder")
def program() -> None:
    """Grade programming and machine-learning assignments.

    To grade one submission, give its folder, zip or file in place of a command.
    """


def main() -> None:
    gc.set_threshold(50_000)  # most of what a short run allocates is modules, which never become garbage
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        program()
    except (UsageError, GraderError, WallError) as error:
        click.echo(printable(str(error)), err=True)
        sys.exit(2 if isinstance(error, UsageError) else 1)
    except OSError as error:  # a full disk, or a folder that cannot be written
        click.echo(printable(f"{error.filename or 'autograder'}: {error.strerror or error}"), err=True)
        sys.exit(1)
    finally:
        gc.freeze()  # nor need they be collected on the way out
