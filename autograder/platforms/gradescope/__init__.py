"""Gradescope: `results.json`, the bundle that `pack` makes and `run` runs there, and its download of a class."""
