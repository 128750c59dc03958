"""Assignments for nbgrader."""
