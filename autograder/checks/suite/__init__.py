"""pytest and unittest suites. pytest runs confined, against stand-ins for the student's modules or else beside them.

    check, runner, processes, listener, messages,       in the worker, which passes messages on and believes none
    results, parts, review
    boot, session, recorder, subtests, decorators       wherever pytest runs
    together, canary                                    in the student's process, for `same_process`
    apart and the rest                                  in the suite's own process
    remote/                                             in both the suite's process and the student's

Whatever ends a test abruptly, on either side, ends both processes. A new pair then takes the tests that are left.
"""
