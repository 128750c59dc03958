"""Python's code behind the wall. A server loads `interpreter`; the rest is sent to the tests that need it."""
