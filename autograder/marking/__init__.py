"""Marking by hand, in a browser."""
