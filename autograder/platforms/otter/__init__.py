"""Assignments for otter-grader: student notebooks with their tests, and master notebooks."""
