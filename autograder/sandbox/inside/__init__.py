"""All that runs behind the wall. It uses the standard library only and imports nothing else of ours.

`server` is a clean interpreter that gives up its privileges once, then forks a `child` for each test.
Whatever it reads stays in the memory of every later child, so the judge sends it descriptors alone.
Inputs travel over each child's own channel, as `values`.
"""
