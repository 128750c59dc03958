"""pytest and unittest suites, run on the judge's side against stand-ins for the student's modules.

    check, runner, parts   in the worker, which owns the student's process and passes messages on
    session and the rest   in a process of its own for each run of pytest
    remote/                on both sides of the wall; `remote/student_side` on the student's alone

Whatever ends a test abruptly, on either side, ends both processes. A new pair then takes the tests that are left.
"""
