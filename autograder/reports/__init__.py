"""A result for its readers: the terminal, Gradescope, the student and staff."""
