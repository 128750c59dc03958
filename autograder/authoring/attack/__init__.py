"""`check`'s own wrong solutions, made from a Python reference.

attack              the whole of it, and what it reports
watched             one run of the reference, to see what each test calls
lazy, changes       the wrong solutions
trials              whether the tests catch them
inputs, search      a test for a change that they do not catch
typed               the same, for a program
"""
