#!/usr/bin/env python3
"""The `autograder` command, from a checkout. Try: python grade.py submissions/alice"""

import sys
from importlib.util import find_spec

if __name__ == "__main__":
    if sys.version_info < (3, 10):  # noqa: UP036 - this is the message for those who have an older one
        sys.exit("autograder needs Python 3.10 or later.")
    if missing := [name for name in ("click", "jinja2", "msgspec", "pluggy", "yaml") if not find_spec(name)]:
        sys.exit(
            f"autograder needs packages that this Python does not have ({', '.join(missing)}).\n"
            "In the folder that holds grade.py, run `make demo`, or: python -m pip install -e ."
        )
    from autograder.cli import main

    main()
