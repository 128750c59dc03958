"""Machine learning: metrics, intervals, prediction files, and the `model` and `competition` kinds of check."""
