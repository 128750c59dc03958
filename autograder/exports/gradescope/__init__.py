"""The Gradescope bundle: `pack` makes it here, and `run` is what it does there."""
