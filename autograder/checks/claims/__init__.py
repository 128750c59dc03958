"""Tests written for other graders, which hold their own answers: `f(2) == 4`.

Such a comparison is a *claim*. Only `f(2)` goes to the student's process, and the judge does the rest.
"""
