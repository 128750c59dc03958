"""Executes a program, for languages whose code does not run in this interpreter."""

import subprocess
import tempfile


def execute(command: list[str], given: bytes, most: int, with_errors: bool) -> tuple[bytes, int] | str:
    """What it printed, up to a byte past `most`, and its exit status or minus its signal. Else why it did not start."""
    with tempfile.TemporaryFile() as source:
        source.write(given)
        source.seek(0)
        errors = subprocess.STDOUT if with_errors else None
        try:
            process = subprocess.Popen(command, stdin=source, stdout=subprocess.PIPE, stderr=errors)
        except OSError as error:
            return str(error.strerror)
    assert process.stdout
    with process:
        printed = process.stdout.read(most + 1)
        if len(printed) > most:
            process.kill()
    return printed, process.returncode
