"""How the program was started, for advice on what to run next."""

import click


def as_typed() -> str:
    """Such as `autograder`, or `python grade.py`."""
    program = click.get_current_context().find_root().info_name or "autograder"
    return f"python {program}" if program.endswith(".py") else program
