"""The sandbox's code behind the wall. Like all that runs there, it needs only the standard library.

`server` is a clean interpreter that gives up its privileges once, and then forks a `child` whenever it is asked.
Whatever it reads stays in the memory of every later child, so the judge sends it descriptors alone.
Inputs travel over each child's own channel.
"""
